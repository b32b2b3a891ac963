//! Sorts an item's clauses into what it requires, what a trait implies, and the bounds of associated types.

use std::sync::Arc;

use opaque_solver::{DefId, Kind, Lang, ParamKind, Predicate, Program, Ty};
use ra_ap_hir_def::hir::generics::{GenericParams, WherePredicate};
use ra_ap_hir_def::signatures::TypeAliasSignature;
use ra_ap_hir_def::{GenericDefId, TypeAliasId};

use crate::Snapshot;
use crate::def::Def;
use crate::types::Lowering;

impl Snapshot<'_> {
    pub(crate) fn lower_predicates(&self, id: DefId) -> Arc<[Predicate]> {
        let def = self.def(id);
        if let Def::Derive(derive) = def {
            return self.derived_predicates(derive);
        }
        let owner = def.generic_owner(self.db);
        if self.id(owner) != id {
            return self.predicates(self.id(owner));
        }
        let mut predicates = match def {
            Def::Trait(_) => vec![Predicate::implements(id, self.params(id).identity)],
            _ => def.container(self.db).map_or_else(Vec::new, |parent| self.predicates(self.id(parent)).to_vec()),
        };
        let required = self.clauses(owner, false).into_iter().filter(|it| self.bounded_member(id, *it).is_none());
        for predicate in self.implicit_sized(owner).into_iter().chain(required) {
            if !predicates.contains(&predicate) {
                predicates.push(predicate);
            }
        }
        predicates.into()
    }

    pub(crate) fn lower_super_predicates(&self, id: DefId) -> Arc<[Predicate]> {
        self.clauses(self.def(id).generic_owner(self.db), true).into()
    }

    /// Lowers a trait's clauses on `Self`, or else all of an item's other clauses.
    fn clauses(&self, owner: GenericDefId, supertraits: bool) -> Vec<Predicate> {
        let mut lowering = Lowering::signature(self, owner);
        let params = self.params(self.id(owner));
        let mut predicates = Vec::new();
        for clause in GenericParams::of(self.db, owner).where_predicates() {
            let is_supertrait = matches!(owner, GenericDefId::TraitId(_))
                && matches!(*clause, WherePredicate::TypeBound { target, .. }
                    if params.subject(lowering.store, target) == Some(0));
            if is_supertrait == supertraits {
                lowering.clause(clause, &mut predicates);
            }
        }
        predicates
    }

    fn implicit_sized(&self, owner: GenericDefId) -> Vec<Predicate> {
        let lowering = Lowering::signature(self, owner);
        let params = self.params(self.id(owner));
        let declared = GenericParams::of(self.db, owner);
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
            .filter_map(|index| self.sized(params.identity[index as usize]))
            .collect()
    }

    pub(crate) fn sized(&self, ty: Ty) -> Option<Predicate> {
        Some(Predicate::implements(self.lang_item(Lang::Sized)?, [ty]))
    }

    /// The associated type that a trait's clause bounds, as `where Self::Item: Copy` does.
    fn bounded_member(&self, container: DefId, clause: Predicate) -> Option<DefId> {
        let Kind::Projection(member) = clause.self_ty().kind() else { return None };
        let is_own = self.item(member).parent == Some(container);
        (is_own && clause.self_ty().args() == self.params(container).identity).then_some(member)
    }

    pub(crate) fn lower_item_bounds(&self, id: DefId) -> Arc<[Predicate]> {
        match self.def(id) {
            Def::Alias(alias) => self.associated_type_bounds(id, alias).into(),
            Def::Opaque(..) => self.opaque_bounds(id, self.opaque_as_named(id)).into(),
            _ => Arc::default(),
        }
    }

    fn associated_type_bounds(&self, id: DefId, alias: TypeAliasId) -> Vec<Predicate> {
        let Some(Def::Trait(trait_id)) = self.def(id).container(self.db) else { return Vec::new() };
        let own = Ty::new(Kind::Projection(id), self.params(id).identity);
        let written = &TypeAliasSignature::of(self.db, alias).bounds;
        let mut bounds = Lowering::signature(self, alias.into()).alias_bounds(own, written);
        let is_about_own = |clause: &Predicate| self.bounded_member(self.id(trait_id), *clause) == Some(id);
        bounds.extend(self.clauses(trait_id.into(), false).into_iter().filter(is_about_own));
        bounds
    }
}
