//! What other crates can name, and by which paths.

use std::collections::VecDeque;

use opaque_solver::{CrateId, DefId, Symbol};
use ra_ap_hir_def::attrs::AttrFlags;
use ra_ap_hir_def::item_scope::ImportOrExternCrate;
use ra_ap_hir_def::nameres::crate_def_map;
use ra_ap_hir_def::signatures::VariantFields;
use ra_ap_hir_def::visibility::Visibility as Resolved;
use ra_ap_hir_def::{AttrDefId, ModuleDefId, ModuleId};
use rustc_hash::FxHashMap;

use crate::Snapshot;
use crate::db::Db;
use crate::def::Def;
use crate::interfaces::lookup::all_left_out_impls;
use crate::items::declared_members;
use crate::items::escaping::escaping_items;
use crate::items::impls::linked_crates;
use crate::items::library::type_named;
use crate::items::missing::why_own_impls_are_missing;
use crate::source::names::crate_name;
use crate::types::symbol;

/// Modules that export each other have countless paths. Each is entered by this many of its shortest.
const PATHS_OF_A_MODULE: usize = 8;

/// One path by which other crates can name an item.
#[derive(Clone, Debug)]
pub struct Export {
    pub item: DefId,
    /// From the crate's name on.
    pub path: Vec<Symbol>,
    /// The item, or a module or `use` on the way, is `doc(hidden)`.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Crate,
    /// `pub(super)` or `pub(in ..)`.
    Restricted,
    Private,
}

impl Snapshot<'_> {
    /// Whether other crates can depend on it for its items. A file that no package includes counts as a library.
    pub fn is_library(&self, krate: CrateId) -> bool {
        self.db.description(self.db.krate(krate)).is_library
    }

    /// Why a crate may have items that we do not see.
    pub fn missing_items(&self, krate: CrateId) -> Option<opaque_solver::Gap> {
        why_own_impls_are_missing(self.db, krate)
    }

    /// The items of local crates that a crate exports, by shortest path first. Members are left out.
    pub fn exports(&self, krate: CrateId) -> Vec<Export> {
        let root = crate_def_map(self.db, self.db.krate(krate)).root_module_id();
        let mut pending = VecDeque::from([(vec![root], vec![Symbol::new(&crate_name(self.db, krate))], false)]);
        let mut entered: FxHashMap<(ModuleId, bool), usize> = FxHashMap::default();
        let mut exports = Vec::new();
        while let Some((modules, prefix, is_in_hidden)) = pending.pop_front() {
            for (name, def, is_hidden) in public_names(self.db, modules[modules.len() - 1]) {
                let (path, is_hidden) = ([&prefix[..], &[name]].concat(), is_in_hidden || is_hidden);
                match def {
                    ModuleDefId::ModuleId(module) if !modules.contains(&module) => {
                        let times = entered.entry((module, is_hidden)).or_default();
                        *times += 1;
                        if *times <= PATHS_OF_A_MODULE {
                            pending.push_back(([&modules[..], &[module]].concat(), path, is_hidden));
                        }
                    }
                    _ => exports.extend(Def::from_declaration(def).map(|it| Export {
                        item: self.db.id(it),
                        path,
                        is_hidden,
                    })),
                }
            }
        }
        exports
    }

    pub fn is_doc_hidden(&self, def: DefId) -> bool {
        match self.db.def(def) {
            Def::Field(field) => AttrFlags::query_field(self.db, field).contains(AttrFlags::IS_DOC_HIDDEN),
            def => attributed(def).is_some_and(|owner| has_doc_hidden(self.db, owner)),
        }
    }

    /// As it is declared, of a function, constant, alias or field. A trait's members, and its impls', have the trait's.
    pub fn visibility(&self, id: DefId) -> Visibility {
        let mut def = self.db.def(id);
        if let Some(Def::Impl(impl_id)) = def.container(self.db)
            && let Some(trait_def) = opaque_solver::Program::impl_header(self.db, self.db.id(impl_id)).trait_def
        {
            match declared_members(self.db, self.db.def(trait_def)).first() {
                Some(&(_, member)) => def = member.into(),
                None => return Visibility::Public,
            }
        }
        let resolved = match def {
            Def::Field(field) => Some(VariantFields::field_visibilities(self.db, field.parent)[field.local_id]),
            _ => def.as_member().map(|member| member.assoc_visibility(self.db)),
        };
        match resolved.unwrap_or(Resolved::Public) {
            Resolved::Public => Visibility::Public,
            Resolved::PubCrate(_) => Visibility::Crate,
            Resolved::Module(module, _) if module == def.module(self.db) => Visibility::Private,
            Resolved::Module(..) => Visibility::Restricted,
        }
    }

    /// Those in modules, and those in bodies and unnamed constants, which count all the same.
    pub fn impls_of_crate(&self, krate: CrateId) -> Vec<DefId> {
        let modules = crate_def_map(self.db, self.db.krate(krate)).modules();
        let outer = modules.flat_map(|(_, module)| module.scope.impls());
        let outer = outer.map(|id| self.db.id(id)).chain(all_left_out_impls(self.db, self.db.krate(krate)));
        let inner = escaping_items(self.db, self.db.krate(krate));
        outer.chain(inner.iter().copied().filter(|&item| matches!(self.db.def(item), Def::Impl(_)))).collect()
    }

    /// The traits of this name in a crate and in those that it depends on.
    pub fn traits_named(&self, krate: CrateId, name: &str) -> Vec<DefId> {
        let crates = linked_crates(self.db, self.db.krate(krate));
        let modules = crates.iter().flat_map(|&it| crate_def_map(self.db, self.db.krate(it)).modules());
        let found = modules.filter_map(|(module, _)| type_named(self.db, module, name));
        let mut traits: Vec<_> = found.filter(|&def| matches!(self.db.def(def), Def::Trait(_))).collect();
        traits.sort_unstable();
        traits.dedup();
        traits
    }
}

/// Sorted, so that the order of the source does not matter. Each says whether it is `doc(hidden)`.
fn public_names(db: &dyn Db, module: ModuleId) -> Vec<(Symbol, ModuleDefId, bool)> {
    let scope = &module.def_map(db)[module].scope;
    let types = scope.types().map(|(name, it)| (name, it.def, it.vis, it.import));
    let values = scope.values().map(|(name, it)| (name, it.def, it.vis, it.import.map(Into::into)));
    let public = types.chain(values).filter(|(_, _, visibility, _)| visibility.is_public());
    let local = public.filter_map(|(name, def, _, import)| {
        let (owner, krate): (AttrDefId, _) = match def {
            ModuleDefId::ModuleId(inner) => (inner.into(), inner.krate(db)),
            _ => Def::from_declaration(def).and_then(|it| Some((attributed(it)?, it.module(db).krate(db))))?,
        };
        let import = import.map(|import| match import {
            ImportOrExternCrate::Glob(glob) => AttrDefId::UseId(glob.use_),
            ImportOrExternCrate::Import(import) => AttrDefId::UseId(import.use_),
            ImportOrExternCrate::ExternCrate(id) => AttrDefId::ExternCrateId(id),
        });
        let is_hidden = || import.into_iter().chain([owner]).any(|it| has_doc_hidden(db, it));
        krate.data(db).origin.is_local().then(|| (symbol(name), def, is_hidden()))
    });
    let mut names: Vec<_> = local.collect();
    names.sort_by_key(|(name, ..)| name.as_str());
    names.dedup();
    names
}

fn has_doc_hidden(db: &dyn Db, owner: AttrDefId) -> bool {
    AttrFlags::query(db, owner).contains(AttrFlags::IS_DOC_HIDDEN)
}

fn attributed(def: Def) -> Option<AttrDefId> {
    Some(match def {
        Def::Adt(id) => id.into(),
        Def::Trait(id) => id.into(),
        Def::Impl(id) => id.into(),
        Def::Fn(id) => id.into(),
        Def::Const(id) => id.into(),
        Def::Static(id) => id.into(),
        Def::Alias(id) => id.into(),
        Def::Variant(_) | Def::Field(_) | Def::Derive(_) | Def::Opaque(..) => return None,
    })
}
