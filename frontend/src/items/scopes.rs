//! What can be seen from a place in a body.

use std::sync::Arc;

use opaque_solver::DefId;
use opaque_typeck::body::ScopeId;
use opaque_typeck::memoized;
use ra_ap_hir_def::ModuleId;
use ra_ap_hir_def::resolver::HasResolver;
use ra_ap_hir_def::signatures::VariantFields;
use ra_ap_hir_def::visibility::Visibility;

use crate::db::{Db, number_of, numbered};
use crate::def::Def;

/// A [`ScopeId`] as the argument of a query.
#[salsa::interned(revisions = usize::MAX)]
pub(crate) struct Scope<'db> {
    #[returns(copy)]
    module: ModuleId,
    /// The trait that is being defined or implemented.
    #[returns(copy)]
    own_trait: Option<DefId>,
}

impl From<ScopeId> for Scope<'_> {
    fn from(id: ScopeId) -> Self {
        numbered(id.0)
    }
}

/// The scope of a module or block, for code in the body of `owner`.
pub(crate) fn scope(db: &dyn Db, module: ModuleId, owner: DefId) -> ScopeId {
    let own_trait = db.def(owner).container(db).and_then(|container| match container {
        Def::Trait(id) => Some(db.id(id)),
        _ => db.impl_header(db.id(container)).trait_def,
    });
    ScopeId(number_of(Scope::new(db, module, own_trait)))
}

#[salsa::tracked(returns(clone))]
pub(crate) fn traits_in_scope(db: &dyn Db, scope: Scope<'_>) -> Arc<[DefId]> {
    let imported = scope.module(db).resolver(db).traits_in_scope(db);
    let mut traits: Vec<_> = imported.into_iter().map(|id| db.id(id)).chain(scope.own_trait(db)).collect();
    // By name, since ids depend on what was asked first.
    traits.sort_by_cached_key(|&id| (db.item(id).name, id));
    traits.dedup();
    traits.into()
}

pub(crate) fn is_visible(db: &dyn Db, id: DefId, from: Scope<'_>) -> bool {
    let visibility = match db.def(id) {
        Def::Field(field) => Some(VariantFields::field_visibilities(db, field.parent)[field.local_id]),
        def => def.as_member().map(|member| member.assoc_visibility(db)),
    };
    visibility.is_none_or(|visibility| match visibility {
        Visibility::Module(within, _) if within != from.module(db) => reaches(db, visibility, from.module(db)),
        _ => visibility.is_visible_from(db, from.module(db)),
    })
}

/// A query, so that those who ask do not depend on all the names of the crate.
fn reaches(db: &dyn Db, visibility: Visibility, module: ModuleId) -> bool {
    memoized!(reaches, [returns(copy)], |db: &dyn Db, visibility: Visibility, module: ModuleId| -> bool {
        visibility.is_visible_from(db, module)
    })
}
