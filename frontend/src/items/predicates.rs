//! Sorts an item's clauses into what it requires, what a trait implies, and the bounds of associated types.

use std::sync::Arc;

use opaque_solver::{DefId, Kind, Lang, ParamKind, Predicate, Ty};
use ra_ap_hir_def::hir::generics::{GenericParams, WherePredicate};
use ra_ap_hir_def::signatures::TypeAliasSignature;
use ra_ap_hir_def::{GenericDefId, TypeAliasId};

use crate::db::{Db, DefKey, settled};
use crate::def::Def;
use crate::items::adt::derived_predicates;
use crate::items::generics::params;
use crate::items::opaques::{opaque_as_named, opaque_bounds};
use crate::types::Lowering;

#[salsa::tracked(returns(clone))]
pub(crate) fn predicates(db: &dyn Db, key: DefKey<'_>) -> Arc<[Predicate]> {
    let id = key.id();
    let def = db.def(id);
    if let Def::Derive(derive) = def {
        return derived_predicates(db, derive);
    }
    let owner = def.generic_owner(db);
    if db.id(owner) != id {
        return db.predicates(db.id(owner));
    }
    let mut predicates = match def {
        Def::Trait(_) => vec![Predicate::implements(id, params(db, id).identity)],
        _ => def.container(db).map_or_else(Vec::new, |parent| db.predicates(db.id(parent)).to_vec()),
    };
    let required = clauses(db, owner, false).into_iter().filter(|it| bounded_member(db, id, *it).is_none());
    for predicate in implicit_sized(db, owner).into_iter().chain(required) {
        if !predicates.contains(&predicate) {
            predicates.push(predicate);
        }
    }
    predicates.into()
}

#[salsa::tracked(returns(clone), cycle_initial = |_, _, _| Arc::default(), cycle_fn = |_, cycle, last, new, _| settled(cycle, last, new))]
pub(crate) fn super_predicates(db: &dyn Db, key: DefKey<'_>) -> Arc<[Predicate]> {
    let id = key.id();
    clauses(db, db.def(id).generic_owner(db), true).into()
}

/// Lowers a trait's clauses on `Self`, or else all of an item's other clauses.
fn clauses(db: &dyn Db, owner: GenericDefId, supertraits: bool) -> Vec<Predicate> {
    let mut lowering = Lowering::signature(db, owner);
    let params = params(db, db.id(owner));
    let mut predicates = Vec::new();
    for clause in GenericParams::of(db, owner).where_predicates() {
        let is_supertrait = matches!(owner, GenericDefId::TraitId(_))
            && matches!(*clause, WherePredicate::TypeBound { target, .. }
                if params.subject(lowering.store, target) == Some(0));
        if is_supertrait == supertraits {
            lowering.clause(clause, &mut predicates);
        }
    }
    predicates
}

fn implicit_sized(db: &dyn Db, owner: GenericDefId) -> Vec<Predicate> {
    let lowering = Lowering::signature(db, owner);
    let params = params(db, db.id(owner));
    let declared = GenericParams::of(db, owner);
    let is_relaxed = |index: u32| {
        declared.where_predicates().iter().any(|clause| match clause {
            WherePredicate::TypeBound { target, bound, .. } => {
                params.subject(lowering.store, *target) == Some(index) && lowering.removes_sized(bound)
            }
            WherePredicate::Lifetime { .. } => false,
        })
    };
    let own = declared.iter_type_or_consts().filter(|(_, param)| !param.is_trait_self());
    own.map(|(local, _)| params.index_of(local))
        .filter(|&index| params.generics.params[index as usize].kind != ParamKind::Const && !is_relaxed(index))
        .filter_map(|index| sized(db, params.identity[index as usize]))
        .collect()
}

pub(crate) fn sized(db: &dyn Db, ty: Ty) -> Option<Predicate> {
    Some(Predicate::implements(db.lang_item(Lang::Sized)?, [ty]))
}

/// The associated type that a trait's clause bounds, as `where Self::Item: Copy` does.
fn bounded_member(db: &dyn Db, container: DefId, clause: Predicate) -> Option<DefId> {
    let Kind::Projection(member) = clause.self_ty().kind() else { return None };
    let is_own = db.item(member).parent == Some(container);
    (is_own && clause.self_ty().args() == params(db, container).identity).then_some(member)
}

#[salsa::tracked(returns(clone))]
pub(crate) fn item_bounds(db: &dyn Db, key: DefKey<'_>) -> Arc<[Predicate]> {
    let id = key.id();
    match db.def(id) {
        Def::Alias(alias) => associated_type_bounds(db, id, alias).into(),
        Def::Opaque(..) => opaque_bounds(db, id, opaque_as_named(db, id)).into(),
        _ => Arc::default(),
    }
}

fn associated_type_bounds(db: &dyn Db, id: DefId, alias: TypeAliasId) -> Vec<Predicate> {
    let Some(Def::Trait(trait_id)) = db.def(id).container(db) else { return Vec::new() };
    let own = Ty::new(Kind::Projection(id), params(db, id).identity);
    let written = &TypeAliasSignature::of(db, alias).bounds;
    let mut bounds = Lowering::signature(db, alias.into()).alias_bounds(own, written);
    let is_about_own = |clause: &Predicate| bounded_member(db, db.id(trait_id), *clause) == Some(id);
    bounds.extend(clauses(db, trait_id.into(), false).into_iter().filter(is_about_own));
    bounds
}
