//! Decides how much of what was lowered an edit leaves standing.

use std::mem;
use std::path::Path;

use opaque_solver::DefId;
use ra_ap_base_db::{Crate, EditionedFileId, FileId, SourceDatabase};
use ra_ap_hir_expand::{HirFileId, MacroDefKind};
use ra_ap_syntax::ast::{self, HasModuleItem};
use ra_ap_syntax::{AstNode, SourceFile, TextRange, TextSize};

use crate::def::Def;
use crate::{Cancelled, Project, Snapshot, Tables, load};

/// How a project differs from when the tables last saw it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// At most the insides of these bodies changed. Everything known of items is kept.
    Bodies(Vec<DefId>),
    /// Anything may have changed, and an id from before must not be used until a query returns it again.
    Items,
}

/// A file that was asked about, so that edits are likely to follow.
pub(crate) struct WatchedFile {
    text: Box<str>,
    crates: Vec<Crate>,
}

impl Tables {
    /// Prepares for questions about one file or, without a `focus`, about the selected targets.
    pub fn catch_up(&mut self, project: &mut Project, focus: Option<&Path>) -> Result<Change, Cancelled> {
        let crates = match focus {
            Some(path) => project.crates_of(path)?,
            None => project.selected_crates()?,
        };
        let was_behind = mem::replace(&mut self.is_behind, true);
        let change = match project.take_change() {
            load::Change::Texts(files) if !was_behind => self.absorb(project, &files)?,
            _ => {
                *self = Tables::default();
                Change::Items
            }
        };
        if let Some(file) = focus.and_then(|path| project.file_id(path)) {
            let first_sight = || WatchedFile { text: text_of(project.db(), file).into(), crates: Vec::new() };
            self.watched_files.entry(file).or_insert_with(first_sight).crates.clone_from(&crates);
        }
        self.library_user = self.library_user.or(crates.first().copied());
        self.focus = crates;
        self.is_behind = false;
        Ok(change)
    }

    fn absorb(&mut self, project: &Project, files: &[FileId]) -> Result<Change, Cancelled> {
        let edited = self.query(project, |snapshot| {
            let owners: Option<Vec<_>> = files.iter().map(|&file| snapshot.forget_edited_body(file)).collect();
            if owners.is_none() {
                files.iter().for_each(|&file| snapshot.forget_crates_that_see(file));
            }
            owners
        })?;
        for &file in files {
            if let Some(watched) = self.watched_files.get_mut(&file) {
                watched.text = text_of(project.db(), file).into();
            }
        }
        Ok(edited.map_or(Change::Items, |owners| Change::Bodies(owners.concat())))
    }
}

impl Snapshot<'_> {
    /// The bodies that may differ, if the edit stays inside one function and leaves the items in it as they were.
    fn forget_edited_body(&self, file: FileId) -> Option<Vec<DefId>> {
        let watched = self.tables.watched_files.get(&file).filter(|watched| !watched.crates.is_empty())?;
        let text = text_of(self.db, file);
        if *watched.text == *text {
            return Some(Vec::new());
        }
        let mut forgotten = Vec::new();
        for &krate in &watched.crates {
            let file = EditionedFileId::new(self.db, file, krate.data(self.db).edition);
            let block = edited_block(&file.parse(self.db).tree(), file.edition(self.db), &watched.text, text)?;
            let around = self.outer_items_around(krate, file.file_id(self.db), block.start());
            let mut owners = around.into_iter().filter(|&item| matches!(self.def(item), Def::Fn(_)));
            let owner = owners.next().filter(|_| owners.next().is_none())?;
            if !self.is_as_written(self.def(owner).ast_id(self.db).file_id) {
                return None;
            }
            forgotten.extend(self.forget_body(owner)?);
        }
        Some(forgotten)
    }

    /// A procedural macro may make anything of a body. A built-in attribute passes its item on.
    fn is_as_written(&self, file: HirFileId) -> bool {
        file.macro_file().map(|call| call.loc(self.db)).is_none_or(|call| {
            matches!(call.def.kind, MacroDefKind::BuiltInAttr(..)) && self.is_as_written(call.kind.file_id())
        })
    }

    fn forget_body(&self, owner: DefId) -> Option<Vec<DefId>> {
        let memos = self.memos(owner);
        let before = memos.nested_items.take(&owner);
        let nested = before.iter().flat_map(|before| &before.items).copied();
        let mut owners: Vec<_> = nested.filter(|&item| self.def(item).as_body_owner().is_some()).collect();
        owners.push(owner);
        for owner in &owners {
            memos.bodies.take(owner);
            memos.nested_items.take(owner);
        }
        memos.scopes.clear();

        let after = self.nested_items(owner);
        let is_same = match before {
            Some(before) => before == after,
            None => !after.items.iter().any(|&item| matches!(self.def(item), Def::Impl(_) | Def::Alias(_))),
        };
        is_same.then_some(owners)
    }

    fn forget_crates_that_see(&self, file: FileId) {
        let holders = self.tables.watched_files.get(&file).map_or(&[][..], |watched| &watched.crates);
        let below: Vec<_> = holders.iter().flat_map(|holder| holder.transitive_deps(self.db)).collect();
        self.tables.memos.borrow_mut().retain(|&id, _| {
            let krate = self.krate(id);
            below.contains(&krate) && !krate.transitive_deps(self.db).iter().any(|seen| holders.contains(seen))
        });
        if holders.is_empty() || holders.iter().any(|&holder| self.is_std(self.crate_id(holder))) {
            self.tables.lang_items.clear();
        }
    }
}

fn text_of(db: &dyn SourceDatabase, file: FileId) -> &str {
    db.file_text(file).text(db)
}

/// The body of the outermost function around the one stretch of text that differs, if its braces are the same two
/// before and after. All else then parses as it did. A `const fn` does not count: types can depend on its body.
fn edited_block(tree: &SourceFile, edition: ra_ap_span::Edition, before: &str, after: &str) -> Option<TextRange> {
    let prefix = before.bytes().zip(after.bytes()).take_while(|(old, new)| old == new).count();
    let ends = before.as_bytes()[prefix..].iter().rev().zip(after.as_bytes()[prefix..].iter().rev());
    let suffix = ends.take_while(|(old, new)| old == new).count();

    let token = tree.syntax().token_at_offset(TextSize::try_from(prefix).ok()?).left_biased()?;
    let function = token.parent_ancestors().filter_map(ast::Fn::cast).last().filter(|it| it.const_token().is_none())?;
    let block = closed_block(&function)?;
    let (start, end) = (usize::from(block.start()), usize::from(block.end()));
    if start >= prefix || end <= after.len() - suffix {
        return None;
    }

    let alone = format!("fn f(){}", before.get(start..before.len() - (after.len() - end))?);
    let ast::Item::Fn(function) = SourceFile::parse(&alone, edition).tree().items().next()? else { return None };
    (usize::from(closed_block(&function)?.end()) == alone.len()).then_some(block)
}

fn closed_block(function: &ast::Fn) -> Option<TextRange> {
    let statements = function.body()?.stmt_list()?;
    statements.r_curly_token().map(|_| statements.syntax().text_range())
}
