//! The attributes that change what borrows and errors mean.

use opaque_solver::DefId;
use ra_ap_hir_def::attrs::AttrFlags;
use ra_ap_hir_def::hir::generics::GenericParams;
use ra_ap_hir_def::{AdtId, LifetimeParamId, TypeOrConstParamId};
use ra_ap_syntax::ast::HasAttrs;

use crate::db::Db;
use crate::def::Def;
use crate::items::generics::params;

pub(crate) fn is_marked_promotable(db: &dyn Db, function: DefId) -> bool {
    let Def::Fn(id) = db.def(function) else { return false };
    let is_it = |attr: ra_ap_syntax::ast::Attr| attr.simple_name().is_some_and(|name| name == "rustc_promotable");
    db.is_std(db.crate_of(function)) && id.loc(db).id.to_node(db).attrs().any(is_it)
}

pub(crate) fn is_marked_may_dangle(db: &dyn Db, impl_def: DefId, index: u32) -> bool {
    let parent = db.def(impl_def).generic_owner(db);
    let (declared, params) = (GenericParams::of(db, parent), params(db, impl_def));
    let name = db.generics(impl_def).params[index as usize].name;
    let lifetimes = declared.iter_lt().filter(|(_, param)| param.name.as_str() == name.as_str());
    let lifetimes =
        lifetimes.map(|(local_id, _)| AttrFlags::query_lifetime_param(db, LifetimeParamId { parent, local_id }));
    let types = declared.iter_type_or_consts().filter(|&(local_id, _)| params.index_of(local_id) == index);
    let types =
        types.map(|(local_id, _)| AttrFlags::query_type_or_const_param(db, TypeOrConstParamId { parent, local_id }));
    lifetimes.chain(types).any(|flags| flags.contains(AttrFlags::MAY_DANGLE))
}

pub(crate) fn is_non_exhaustive_enum(db: &dyn Db, adt: DefId) -> bool {
    matches!(db.def(adt), Def::Adt(id @ AdtId::EnumId(_))
        if AttrFlags::query(db, id.into()).contains(AttrFlags::NON_EXHAUSTIVE))
}

pub(crate) fn is_marked_do_not_recommend(db: &dyn Db, impl_def: DefId) -> bool {
    matches!(db.def(impl_def), Def::Impl(id)
        if AttrFlags::query(db, id.into()).contains(AttrFlags::DIAGNOSTIC_DO_NOT_RECOMMEND))
}
