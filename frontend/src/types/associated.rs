//! Finds the trait that `T::Name`, `Self::Name` or `Trait<Name = ..>` means.
//!
//! Bounds may mention each other's associated types. So the search first follows names alone, and lowers only the
//! arguments of the one bound that leads to `Name`.

use opaque_solver::{Args, DefId, Kind, Predicate, PredicateKind, Region, Ty};
use opaque_typeck::memoized;
use ra_ap_hir_def::TraitId;
use ra_ap_hir_def::expr_store::path::{GenericArgs, GenericArgsParentheses, PathSegment};
use ra_ap_hir_def::hir::generics::{GenericParams, WherePredicate};
use ra_ap_hir_def::type_ref::TypeBound;
use ra_ap_hir_expand::name::Name;

use super::{Lifetime, Lowering, Omitted};
use crate::db::{Db, settled};
use crate::def::Def;
use crate::items::generics::params;
use crate::lowered::Associated;

const RETURN_TYPE: &str = "(..)";

/// The name to look for. With return type notation that is `method(..)`, which no associated type can have.
pub(super) fn name_of_member(name: &Name, args: Option<&GenericArgs>) -> Name {
    match args.map(|args| args.parenthesized) {
        Some(GenericArgsParentheses::ReturnTypeNotation) => Name::new_root(&format!("{}{RETURN_TYPE}", name.as_str())),
        _ => name.clone(),
    }
}

impl Associated {
    fn through(self, subtrait_args: Args) -> Associated {
        Associated { def: self.def, trait_ref: self.trait_ref.subst_merging_binders(subtrait_args) }
    }
}

impl<'a> Lowering<'a> {
    /// Follows each `::Name` after a type. `is_self` says that the type is written `Self`.
    pub(super) fn members_of<'p>(
        &mut self,
        mut base: Ty,
        mut is_self: bool,
        members: impl Iterator<Item = PathSegment<'p>>,
        omitted: Omitted,
    ) -> Ty {
        for member in members {
            let name = &name_of_member(member.name, member.args_and_bindings);
            let in_impl = is_self.then(|| self.associated_in_impl(name)).flatten();
            let found = in_impl.or_else(|| match base.kind() {
                Kind::Param(param) => associated_of_param(self.db, self.owner_id(), param.index, name.clone()),
                _ => None,
            });
            base = match found {
                Some(Associated { def, trait_ref }) => {
                    self.projection(def, &trait_ref.args.open_binder(Ty::erased), member, omitted)
                }
                None if base.is_unknown() => base,
                None => self.no_associated_type(member.name),
            };
            is_self = false;
        }
        base
    }

    /// A method's result for all of its lifetimes, which join the innermost binder.
    pub(super) fn returned_by_any_call(&mut self, opaque: DefId, trait_args: &[Ty]) -> Ty {
        let generics = self.db.generics(opaque);
        let mut args = trait_args.to_vec();
        for param in &generics.params[trait_args.len()..] {
            let Some(binder) = self.binders.last_mut().filter(|_| param.is_lifetime()) else {
                return self.unknown("`(..)` needs a bound, and a method with no type or const parameters");
            };
            let index = binder.len() as u32;
            binder.push(Lifetime::Named(Name::missing()));
            args.push(Region::Bound { depth: 0, index, name: param.name }.into());
        }
        Ty::new(Kind::Projection(opaque), Args::new(&args))
    }

    fn associated_in_impl(&self, name: &Name) -> Option<Associated> {
        let header = self.db.impl_header(self.db.id(self.resolver.impl_def()?));
        associated_of_bound(self.db, Predicate::implements(header.trait_def?, header.args), name)
    }

    pub(super) fn no_associated_type(&self, name: &Name) -> Ty {
        self.unknown(&format!("the associated type `{}` is not resolved", name.as_str()))
    }

    /// The trait bounds that the owner itself puts on a parameter, each with the `for<..>` of its clause.
    fn bounds_on(&self, param: u32) -> Vec<(&'a [Name], &'a TypeBound, TraitId)> {
        let on_param = |clause: &'a WherePredicate| match clause {
            WherePredicate::TypeBound { lifetimes, target, bound }
                if self.params.subject(self.store, *target) == Some(param) =>
            {
                Some((lifetimes.as_deref().unwrap_or_default(), bound, self.trait_of(bound)?))
            }
            _ => None,
        };
        GenericParams::of(self.db, self.owner).where_predicates().iter().filter_map(on_param).collect()
    }

    fn associated_in_bounds(&mut self, param: u32, name: &Name) -> Option<Associated> {
        let db = self.db;
        let self_ty = self.params.identity[param as usize];
        self.bounds_on(param).into_iter().find_map(|(binder, bound, trait_id)| {
            if !reaches_associated(db, trait_id, name) {
                return None;
            }
            let binder = binder.iter().cloned().map(Lifetime::Named);
            associated_of_bound(db, self.under_binder(binder, |this| this.trait_ref(self_ty, bound))?, name)
        })
    }
}

/// An associated type of a bound's trait or of its supertraits, under the bound's binder.
pub(super) fn associated_of_bound(db: &dyn Db, bound: Predicate, name: &Name) -> Option<Associated> {
    let PredicateKind::Trait(trait_def) = bound.kind else { return None };
    Some(associated_of_trait(db, trait_def, name.clone())?.through(bound.args))
}

/// In terms of the trait's own parameters.
fn associated_of_trait(db: &dyn Db, trait_def: DefId, name: Name) -> Option<Associated> {
    memoized!(
        associated_of_trait,
        [returns(copy), cycle_initial = |_, _, _| None, cycle_fn = |_, cycle, last, new, _| settled(cycle, last, new)],
        |db: &dyn Db, trait_def: DefId, name: Name| -> Option<Associated> {
            let Def::Trait(trait_id) = db.def(trait_def) else { return None };
            match own_associated(db, trait_id, &name) {
                Some(own) => {
                    let trait_ref = Predicate::implements(trait_def, params(db, trait_def).identity);
                    Some(Associated { def: own, trait_ref })
                }
                None => Lowering::signature(db, trait_id.into()).associated_in_bounds(0, &name),
            }
        }
    )
}

/// An associated type, or for `name(..)` the `impl Trait` that a method returns.
pub(super) fn own_associated(db: &dyn Db, trait_id: TraitId, name: &Name) -> Option<DefId> {
    let items = trait_id.trait_items(db);
    match name.as_str().strip_suffix(RETURN_TYPE) {
        Some(method) => db.declared_opaques(db.id(items.method_by_name(&Name::new_root(method))?)).first().copied(),
        None => items.associated_type_by_name(name).map(|id| db.id(id)),
    }
}

fn associated_of_param(db: &dyn Db, owner: DefId, param: u32, name: Name) -> Option<Associated> {
    memoized!(
        associated_of_param,
        [returns(copy), cycle_initial = |_, _, _| None, cycle_fn = |_, cycle, last, new, _| settled(cycle, last, new)],
        |db: &dyn Db, owner: DefId, param: u32, name: Name| -> Option<Associated> {
            let def = db.def(owner);
            if let (Def::Trait(_), 0) = (def, param) {
                return associated_of_trait(db, owner, name);
            }
            let is_inherited = (param as usize) < db.generics(owner).parent_count;
            let container = def.container(db).filter(|_| is_inherited);
            container
                .and_then(|container| associated_of_param(db, db.id(container), param, name.clone()))
                .or_else(|| Lowering::signature(db, def.generic_owner(db)).associated_in_bounds(param, &name))
        }
    )
}

fn reaches_associated(db: &dyn Db, start: TraitId, name: &Name) -> bool {
    let mut reached = vec![start];
    let mut visited = 0;
    while let Some(&trait_id) = reached.get(visited) {
        if own_associated(db, trait_id, name).is_some() {
            return true;
        }
        for &supertrait in supertraits(db, trait_id).iter() {
            if !reached.contains(&supertrait) {
                reached.push(supertrait);
            }
        }
        visited += 1;
    }
    false
}

#[salsa::tracked(returns(deref))]
fn supertraits(db: &dyn Db, trait_id: TraitId) -> Vec<TraitId> {
    Lowering::signature(db, trait_id.into()).bounds_on(0).into_iter().map(|(_, _, found)| found).collect()
}
