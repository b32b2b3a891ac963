//! Decides how much of what was lowered an edit leaves standing.

use std::mem;
use std::rc::Rc;

use opaque_solver::{CrateId, DefId, Symbol};
use ra_ap_base_db::{Crate, EditionedFileId, FileId, SourceDatabase};
use ra_ap_hir_expand::{HirFileId, MacroDefKind};
use ra_ap_span::AstIdMap;
use ra_ap_syntax::ast::{self, HasModuleItem};
use ra_ap_syntax::{AstNode, SourceFile, TextRange, TextSize};

use crate::def::Def;
use crate::outline::Outline;
use crate::tables::Memos;
use crate::{Cancelled, Focus, Project, Snapshot, Tables, load};

/// How a project differs from when the tables last saw it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// At most the insides of these bodies changed. Everything known of items is kept.
    Bodies(Vec<DefId>),
    /// Only functions with these names came, went or changed, and only bodies can depend on them. An id from before
    /// must not be used until a query returns it again.
    Functions(Vec<Symbol>),
    /// Anything may have changed but in these crates, and so may ids.
    Items { untouched: Vec<CrateId> },
}

impl Tables {
    /// Prepares for questions about `focus`.
    pub fn catch_up(&mut self, project: &mut Project, focus: Focus<'_>) -> Result<Change, Cancelled> {
        let crates = project.crates(focus)?;
        let was_behind = mem::replace(&mut self.is_behind, true);
        let change = match project.take_change() {
            load::Change::Texts(files) if !was_behind => self.absorb(project, &files)?,
            _ => {
                *self = Tables::default();
                Change::Items { untouched: Vec::new() }
            }
        };
        if let Some(file) = focus.path().and_then(|path| project.file_id(path)) {
            self.watched_texts.entry(file).or_insert_with(|| text_of(project.db(), file).into());
        }
        self.library_user = self.library_user.or(crates.first().copied());
        self.focus = crates;
        self.is_behind = false;
        Ok(change)
    }

    fn absorb(&mut self, project: &Project, files: &[FileId]) -> Result<Change, Cancelled> {
        let change = self.query(project, |snapshot| snapshot.forget_edited(files))?;
        for &file in files {
            if let Some(watched) = self.watched_texts.get_mut(&file) {
                *watched = text_of(project.db(), file).into();
            }
        }
        Ok(change)
    }
}

impl Snapshot<'_> {
    fn forget_edited(&self, files: &[FileId]) -> Change {
        let outlines: Vec<_> = files.iter().map(|file| self.tables.outlines.take(file)).collect();
        if let Some(owners) = files.iter().map(|&file| self.forget_edited_body(file)).collect::<Option<Vec<_>>>() {
            return Change::Bodies(owners.concat());
        }
        let names = files.iter().zip(outlines).map(|(&file, before)| self.edited_functions(file, before));
        let names = names.collect::<Option<Vec<_>>>().map(|names| names.concat());
        let outdated: Vec<_> = files.iter().flat_map(|&file| self.take_crates_that_see(file)).collect();
        let names = names.filter(|names| !self.any_holds_impls(names, files, &outdated));
        let mut memos = self.tables.memos.borrow_mut();
        memos.retain(|krate, _| outdated.iter().all(|(outdated, _)| outdated != krate));
        let Some(names) = names else { return Change::Items { untouched: memos.keys().copied().collect() } };
        let apart = self.tables.apart_from_functions.borrow();
        memos.extend(outdated.into_iter().map(|(krate, old)| (krate, Rc::new(old.without_functions(&apart)))));
        Change::Functions(names)
    }

    /// Whether a macro wrote, or now writes, items in one of these functions. The outline does not show those.
    fn any_holds_impls(&self, functions: &[Symbol], files: &[FileId], outdated: &[(CrateId, Memos)]) -> bool {
        outdated.iter().any(|(krate, old)| {
            old.escaping_items.peek(&()).is_some_and(|before| {
                let modules = files.iter().flat_map(|&file| self.modules_in_file(self.krate(*krate), file));
                let now = load::bounded(self.db, || self.items_in_bodies_with_impls(&Vec::from_iter(modules)).owners);
                now.is_none_or(|now| before.owners.iter().chain(&now).any(|owner| functions.contains(owner)))
            })
        })
    }

    fn edited_functions(&self, file: FileId, before: Option<Rc<Outline>>) -> Option<Vec<Symbol>> {
        let (text, edition) =
            (self.tables.watched_texts.get(&file)?, self.holders(file).first()?.data(self.db).edition);
        let before = before.unwrap_or_else(|| {
            let tree = SourceFile::parse(text, edition).syntax_node();
            Rc::new(Outline::of(&tree, &AstIdMap::from_source(&tree)))
        });
        let after = self.tables.outlines.get(file, || {
            let file = EditionedFileId::new(self.db, file, edition);
            Rc::new(Outline::of(&file.parse(self.db).syntax_node(), HirFileId::from(file).ast_id_map(self.db)))
        });
        before.changed_functions(&after)
    }

    /// The bodies that may differ, if the edit changes no token, or stays inside one function and leaves the items in
    /// it as they were.
    fn forget_edited_body(&self, file: FileId) -> Option<Vec<DefId>> {
        let (before, text) = (self.tables.watched_texts.get(&file)?, text_of(self.db, file));
        if **before == *text {
            return Some(Vec::new());
        }
        self.forget_body_around(file, before, text).or_else(|| load::have_same_tokens(before, text).then(Vec::new))
    }

    fn forget_body_around(&self, file: FileId, before: &str, text: &str) -> Option<Vec<DefId>> {
        let mut forgotten = Vec::new();
        for krate in Some(self.holders(file)).filter(|holders| !holders.is_empty())? {
            let file = EditionedFileId::new(self.db, file, krate.data(self.db).edition);
            let block = edited_block(&file.parse(self.db).tree(), file.edition(self.db), before, text)?;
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

    /// The crates that something was lowered of, and that have a file as a module.
    fn holders(&self, file: FileId) -> Vec<Crate> {
        let lowered: Vec<_> = self.tables.memos.borrow().keys().map(|&id| self.krate(id)).collect();
        let local = lowered.into_iter().filter(|krate| krate.data(self.db).origin.is_local());
        let holds = |&krate: &Crate| load::bounded(self.db, || !self.modules_in_file(krate, file).is_empty());
        local.filter(|krate| holds(krate).unwrap_or(true)).collect()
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
            memos.macros_end.take(owner);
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

    fn take_crates_that_see(&self, file: FileId) -> Vec<(CrateId, Memos)> {
        let holders = self.holders(file);
        let below: Vec<_> = holders.iter().flat_map(|holder| holder.transitive_deps(self.db)).collect();
        if holders.is_empty() {
            self.tables.lang_items.clear();
        }
        let mut memos = self.tables.memos.borrow_mut();
        let taken = memos.extract_if(|&id, _| {
            let krate = self.krate(id);
            !below.contains(&krate) || krate.transitive_deps(self.db).iter().any(|seen| holders.contains(seen))
        });
        taken.filter_map(|(krate, memos)| Some((krate, Rc::into_inner(memos)?))).collect()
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
