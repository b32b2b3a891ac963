//! The items of the standard library that the language knows, and those it hides behind features.

use opaque_solver::{CrateId, DefId, Lang};
use opaque_typeck::memoized;
use ra_ap_base_db::Crate;
use ra_ap_hir_def::attrs::AttrFlags;
use ra_ap_hir_def::lang_item::{LangItemEnum, LangItemTarget, LangItems, lang_items};
use ra_ap_hir_def::nameres::crate_def_map;
use ra_ap_hir_def::{AdtId, AttrDefId, HasModule, ModuleId};
use ra_ap_hir_expand::name::Name;
use ra_ap_intern::Symbol;

use crate::db::Db;
use crate::def::Def;

pub(crate) fn library(db: &dyn Db) -> &LangItems {
    lang_items(db, db.std_crate())
}

pub(crate) fn lang_item(db: &dyn Db, item: Lang) -> Option<DefId> {
    #[salsa::tracked(returns(deref))]
    fn all_lang_items(db: &dyn Db, std: Crate) -> Vec<Option<DefId>> {
        Lang::ALL.iter().map(|&item| find_lang_item(db, lang_items(db, std), item)).collect()
    }
    all_lang_items(db, db.std_crate())[item as usize]
}

fn find_lang_item(db: &dyn Db, library: &LangItems, item: Lang) -> Option<DefId> {
    if item == Lang::Send {
        return type_named(db, library.Sync?.module(db), "Send");
    }
    if matches!(item, Lang::UnwindSafe | Lang::RefUnwindSafe) {
        let def_map = crate_def_map(db, library.Sync?.module(db).krate(db));
        return type_named(db, *def_map[def_map.root_module_id()].children.get(&Name::new_root("panic"))?, item.name());
    }
    Some(match LangItemEnum::from_symbol(&Symbol::intern(item.name()))?.from_lang_items(library)? {
        LangItemTarget::TraitId(id) => db.id(id),
        LangItemTarget::FunctionId(id) => db.id(id),
        LangItemTarget::TypeAliasId(id) => db.id(id),
        LangItemTarget::StructId(id) => db.id(AdtId::from(id)),
        LangItemTarget::EnumId(id) => db.id(AdtId::from(id)),
        LangItemTarget::UnionId(id) => db.id(AdtId::from(id)),
        _ => return None,
    })
}

pub(crate) fn type_named(db: &dyn Db, module: ModuleId, name: &str) -> Option<DefId> {
    let found = module.def_map(db)[module].scope.get(&Name::new_root(name)).take_types()?;
    Some(db.id(Def::from_declaration(found)?))
}

pub(super) fn is_unsafe_cell(db: &dyn Db, adt: DefId) -> bool {
    library(db).UnsafeCell.is_some_and(|cell| db.id(AdtId::from(cell)) == adt)
}

pub(crate) fn needs_feature(db: &dyn Db, member: DefId, from: CrateId) -> bool {
    if !db.is_std(db.crate_of(member)) || db.is_std(from) {
        return false;
    }
    let def = db.def(member);
    let of_trait = def.container(db).and_then(|container| match container {
        Def::Trait(id) => Some(AttrDefId::from(id)),
        _ => None,
    });
    let mut marked = def.as_member().map(AttrDefId::from).into_iter().chain(of_trait);
    let feature = marked.find_map(|item| AttrFlags::query(db, item).unstable_feature(db, item));
    feature.is_some_and(|feature| !has_feature(db, db.krate(from), feature))
}

/// A query, so that those who ask do not depend on all the names of the crate.
pub(crate) fn has_feature(db: &dyn Db, krate: Crate, feature: Symbol) -> bool {
    memoized!(has_feature, [returns(copy)], |db: &dyn Db, krate: Crate, feature: Symbol| -> bool {
        crate_def_map(db, krate).features().is_enabled(&feature)
    })
}

#[salsa::tracked(returns(copy))]
pub(crate) fn recursion_limit(db: &dyn Db, krate: Crate) -> usize {
    crate_def_map(db, krate).recursion_limit() as usize
}
