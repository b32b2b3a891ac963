//! Crates, and the paths of items.

use std::iter;
use std::path::{Path, PathBuf};

use opaque_solver::{CrateId, DefId, ItemKind, Symbol};
use ra_ap_base_db::{Crate, FileId};
use ra_ap_hir_def::find_path::{PrefixKind, find_path};
use ra_ap_hir_def::item_scope::ItemInNs;
use ra_ap_hir_def::nameres::crate_def_map;
use ra_ap_hir_def::resolver::HasResolver;
use ra_ap_hir_def::{FindPathConfig, ModuleId};
use ra_ap_hir_expand::mod_path::{ModPath, PathKind};
use ra_ap_hir_expand::name::Name;
use ra_ap_syntax::{SyntaxKind, SyntaxNode, T};

use crate::db::Db;
use crate::def::Def;
use crate::items::impls::linked_crates;
use crate::items::nested::enclosing_body;
use crate::items::walk::{module_files, modules_in_file};
use crate::types::symbol;
use crate::{CrateInfo, Snapshot};

impl Snapshot<'_> {
    /// The crates of the file or targets that [`Project::focus_on`](crate::Project::focus_on) was given, best first.
    pub fn selected_crates(&self) -> Vec<CrateId> {
        self.project.focus().iter().map(|&krate| self.db.crate_id(krate)).collect()
    }

    /// The selected crates that have a module in this file.
    pub fn crates_of_file(&self, path: &Path) -> Vec<CrateId> {
        self.homes_of(path).map(|(krate, _)| self.db.crate_id(krate)).collect()
    }

    pub(crate) fn home_of(&self, path: &Path) -> Option<(Crate, FileId)> {
        self.homes_of(path).find(|home| Some(home.0) == self.preferred_crate).or_else(|| self.homes_of(path).next())
    }

    fn homes_of(&self, path: &Path) -> impl Iterator<Item = (Crate, FileId)> {
        let file = self.project.file_id(path);
        let candidates = self.project.focus().iter().filter_map(move |&krate| Some((krate, file?)));
        candidates.filter(|&(krate, file)| !modules_in_file(self.db, krate, file).is_empty())
    }

    pub fn crate_info(&self, krate: CrateId) -> CrateInfo {
        CrateInfo {
            name: crate_name(self.db, krate),
            edition: self.db.edition(krate),
            is_local: self.db.is_local(krate),
            is_std: self.db.is_std(krate),
            root_file: Some(self.db.path(self.db.krate(krate).data(self.db).root_file_id)),
        }
    }

    pub fn is_no_std(&self, def: DefId) -> bool {
        crate_def_map(self.db, self.db.krate(self.db.crate_of(def))).is_no_std()
    }

    /// The files of a crate's modules, sorted.
    pub fn files_of_crate(&self, krate: CrateId) -> Vec<PathBuf> {
        let mut paths: Vec<_> =
            module_files(self.db, krate).iter().map(|it| self.db.path(it.file_id(self.db))).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    /// What stands before an item's name where it is defined: its crate, its modules, and the functions around it.
    /// For a member, variant, field or opaque, that of its outermost parent.
    pub fn module_path(&self, def: DefId) -> Vec<Symbol> {
        let mut path = match enclosing_body(self.db, def) {
            Some(owner) => {
                let item = self.db.item(owner);
                let container = item.parent.and_then(|parent| match self.db.item(parent).kind {
                    ItemKind::Impl => self.db.impl_header(parent).args[0].def(),
                    _ => Some(parent),
                });
                let names = container.map(|container| self.db.item(container).name).into_iter().chain([item.name]);
                self.module_path(owner).into_iter().chain(names).collect()
            }
            None => vec![Symbol::new(&crate_name(self.db, self.db.crate_of(def)))],
        };
        path.extend(modules_around(self.db, def));
        path
    }

    /// The struct or enum at a path that begins with the name of `krate`, or of a crate that it depends on.
    pub fn type_at_path(&self, krate: CrateId, path: &str) -> Option<DefId> {
        let (db, segments) = (self.db, Vec::from_iter(path.trim_start_matches("::").split("::").map(Name::new_root)));
        let (first, rest) = segments.split_first()?;
        let home = *linked_crates(db, db.krate(krate)).iter().find(|&&it| crate_name(db, it) == first.as_str())?;
        let root = crate_def_map(db, db.krate(home)).root_module_id();
        let within = ModPath::from_segments(PathKind::Crate, rest.iter().cloned());
        match Def::from_declaration(root.resolver(db).resolve_module_path_in_items(db, &within).take_types()?)? {
            alias @ Def::Alias(_) => db.declared_type(db.id(alias))?.def(),
            def => Some(db.id(def)),
        }
    }

    /// The shortest path by which the item `from` can name a type, trait, alias or free function, if any can.
    pub fn path_from(&self, def: DefId, from: DefId) -> Option<String> {
        let item = match self.db.def(def) {
            member if member.container(self.db).is_some() => return None,
            Def::Adt(id) => ItemInNs::Types(id.into()),
            Def::Trait(id) => ItemInNs::Types(id.into()),
            Def::Alias(id) => ItemInNs::Types(id.into()),
            Def::Fn(id) => ItemInNs::Values(id.into()),
            _ => return None,
        };
        let config = FindPathConfig {
            prefer_no_std: false,
            prefer_prelude: false,
            prefer_absolute: false,
            allow_unstable: false,
        };
        let module = self.db.def(from).module(self.db);
        let path = find_path(self.db, item, module, PrefixKind::Plain, false, config)?;
        Some(path.display(self.db, module.krate(self.db).data(self.db).edition).to_string())
    }
}

/// The outermost first, as far as the crate's root or a block.
pub(crate) fn modules_around(db: &dyn Db, def: DefId) -> Vec<Symbol> {
    let parent = |&module: &ModuleId| module.def_map(db)[module].parent;
    let modules: Vec<_> = iter::successors(Some(db.def(def).module(db)), parent).collect();
    modules.iter().rev().filter_map(|module| module.name(db)).map(|name| symbol(&name)).collect()
}

#[salsa::tracked(returns(copy))]
pub(crate) fn library_name(db: &dyn Db, krate: Crate) -> Symbol {
    let krate = db.crate_id(krate);
    Symbol::new(&if db.is_std(krate) { "std".to_owned() } else { crate_name(db, krate) })
}

pub(crate) fn crate_name(db: &dyn Db, krate: CrateId) -> String {
    let name = db.krate(krate).extra_data(db).display_name.as_ref();
    name.map_or_else(|| "crate".to_owned(), |name| name.crate_name().to_string())
}

/// A type's text with the usual spacing, however it was laid out. A macro's output has no spaces at all.
pub(crate) fn on_one_line(ty: &SyntaxNode) -> String {
    let tokens = ty.descendants_with_tokens().filter_map(|part| part.into_token());
    let tokens: Vec<_> = tokens.filter(|token| !token.kind().is_trivia()).collect();
    let is_word = |kind: SyntaxKind| kind.is_any_identifier() || kind.is_literal() || kind == T![lifetime_ident];
    let is_spaced = |kind| matches!(kind, T![+] | T![=] | T![->] | T![as]);
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        let (kind, next) = (token.kind(), tokens.get(index + 1).map(|next| next.kind()));
        if kind == T![,] && next == Some(T![>]) {
            continue;
        }
        text.push_str(token.text());
        let needs_space = next.is_some_and(|next| match kind {
            T![,] => next != T![')'],
            T![:] | T![;] | T![impl] | T![dyn] | T![mut] | T![const] => true,
            T![lifetime_ident] if matches!(next, T!['('] | T!['[']) => true,
            _ => is_spaced(kind) || is_spaced(next) || ((is_word(kind) || kind == T![>]) && is_word(next)),
        });
        if needs_space {
            text.push(' ');
        }
    }
    text
}
