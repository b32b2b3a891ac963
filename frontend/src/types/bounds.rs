//! Bounds and where-clauses.
//!
//! A predicate has one binder. The `for<..>` of a clause, that of its bound, those of nested bounds and the
//! lifetimes elided in `Fn(..)` all join it.

use opaque_solver::{Args, DefId, Kind, Lang, Predicate, PredicateKind, Ty};
use ra_ap_hir_def::TraitId;
use ra_ap_hir_def::expr_store::path::{AssociatedTypeBinding, GenericArg, GenericArgs, GenericArgsParentheses};
use ra_ap_hir_def::hir::generics::WherePredicate;
use ra_ap_hir_def::resolver::TypeNs;
use ra_ap_hir_def::signatures::{TraitFlags, TraitSignature};
use ra_ap_hir_def::type_ref::{PathId, TraitBoundModifier, TypeBound};

use super::associated::name_of_member;
use super::{Census, Lifetime, Lowering, Omitted};
use crate::def::Def;
use crate::items::library::has_feature;
use crate::items::predicates::sized;
use crate::types::associated::associated_of_bound;
use crate::types::imports::resolve_type;

impl<'a> Lowering<'a> {
    pub(crate) fn clause(&mut self, clause: &WherePredicate, out: &mut Vec<Predicate>) {
        match clause {
            WherePredicate::TypeBound { lifetimes, target, bound } => {
                self.under_binder(lifetimes.iter().flatten().cloned().map(Lifetime::Named), |this| {
                    let self_ty = this.ty(*target);
                    this.bound(self_ty, bound, out);
                });
            }
            &WherePredicate::Lifetime { target, bound } => {
                let regions = [target, bound].map(|lifetime| self.region(&Lifetime::written(self.store, lifetime)));
                out.push(Predicate::new(PredicateKind::Outlives, regions));
            }
        }
    }

    /// The bounds of an associated or opaque type as written, and then the implicit `Sized`.
    pub(crate) fn alias_bounds(&mut self, alias: Ty, bounds: &[TypeBound]) -> Vec<Predicate> {
        let mut out = Vec::new();
        self.under_binder([], |this| bounds.iter().for_each(|bound| this.bound(alias, bound, &mut out)));
        if !bounds.iter().any(|bound| self.removes_sized(bound)) {
            out.extend(sized(self.db, alias).filter(|sized| !out.contains(sized)));
        }
        out
    }

    pub(crate) fn removes_sized(&self, bound: &TypeBound) -> bool {
        matches!(bound, TypeBound::Path(_, TraitBoundModifier::Maybe))
            || self.trait_of(bound).is_some_and(|trait_id| self.is_weaker_than_sized(trait_id))
    }

    fn is_weaker_than_sized(&self, trait_id: TraitId) -> bool {
        let id = Some(self.db.id(trait_id));
        [Lang::MetaSized, Lang::PointeeSized].into_iter().any(|lang| self.db.lang_item(lang) == id)
    }

    /// The predicate's binder must be the innermost.
    pub(super) fn bound(&mut self, self_ty: Ty, bound: &TypeBound, out: &mut Vec<Predicate>) {
        match bound {
            TypeBound::Path(_, TraitBoundModifier::Maybe) | TypeBound::Use(_) => {}
            &TypeBound::Lifetime(lifetime) => {
                let region = self.region(&Lifetime::written(self.store, lifetime));
                out.push(Predicate::new(PredicateKind::Outlives, [self_ty, region]));
            }
            TypeBound::Error => out.push(self.unknown_bound(self_ty, "a bound is unfinished")),
            &(TypeBound::Path(path, _) | TypeBound::ForLifetime(_, path)) => match self.trait_at(path) {
                Some(trait_id) if self.is_weaker_than_sized(trait_id) => {}
                Some(_) if self.may_be_async(path) => {
                    out.push(self.unknown_bound(self_ty, "the feature `async_trait_bounds` is not supported"));
                }
                Some(trait_id) => self.in_bound(bound, path, |this, written| {
                    this.trait_bound(self_ty, trait_id, written, Omitted::InType(path.type_ref()), out);
                }),
                None => out.push(self.unknown_bound(self_ty, &self.why_unresolved(&self.store[path]))),
            },
        }
    }

    /// rust-analyzer lowers `async Fn()` as `Fn()`.
    fn may_be_async(&self, path: PathId) -> bool {
        self.written_args(path).is_some_and(|written| written.parenthesized == GenericArgsParentheses::ParenSugar)
            && has_feature(self.db, self.resolver.krate(), ra_ap_intern::Symbol::intern("async_trait_bounds"))
    }

    pub(super) fn trait_bound(
        &mut self,
        self_ty: Ty,
        trait_id: TraitId,
        written: Option<&GenericArgs>,
        omitted: Omitted,
        out: &mut Vec<Predicate>,
    ) {
        let trait_def = self.db.id(trait_id);
        let trait_ref = Predicate::implements(trait_def, self.generic_args(trait_def, &[self_ty], written, omitted));
        if TraitSignature::of(self.db, trait_id).flags.contains(TraitFlags::ALIAS) {
            let meaning = self.db.super_predicates(trait_def);
            out.extend(meaning.iter().map(|part| part.subst_merging_binders(trait_ref.args)));
        } else {
            out.push(trait_ref);
        }
        let Some(written) = written else { return };
        for binding in &written.bindings {
            match self.sugar_inputs(written) {
                Some(inputs) => {
                    self.with_elision(inputs.output_lifetime(), |this| this.constraint(trait_ref, binding, out));
                }
                None => self.constraint(trait_ref, binding, out),
            }
        }
    }

    /// `Name = Type` or `Name: Bounds`.
    fn constraint(&mut self, trait_ref: Predicate, binding: &AssociatedTypeBinding, out: &mut Vec<Predicate>) {
        let Some(associated) =
            associated_of_bound(self.db, trait_ref, &name_of_member(&binding.name, binding.args.as_ref()))
        else {
            let reason = format!("the associated type `{}` is not resolved", binding.name.as_str());
            return out.push(self.unknown_bound(trait_ref.self_ty(), &reason));
        };
        let parent = associated.trait_ref.args;
        if let Def::Opaque(..) = self.db.def(associated.def) {
            let returned = self.returned_by_any_call(associated.def, &parent);
            return binding.bounds.iter().for_each(|bound| self.bound(returned, bound, out));
        }
        let args = self.generic_args(associated.def, &parent, binding.args.as_ref(), Omitted::Defaults);
        if let Some(value) = binding.type_ref {
            out.push(Predicate::projects_to(associated.def, &args, self.ty(value)));
        }
        for bound in &binding.bounds {
            self.bound(Ty::new(Kind::Projection(associated.def), args), bound, out);
        }
    }

    /// A bound's trait and arguments, without its constraints.
    pub(super) fn trait_ref(&mut self, self_ty: Ty, bound: &TypeBound) -> Option<Predicate> {
        let (&TypeBound::Path(path, _) | &TypeBound::ForLifetime(_, path)) = bound else { return None };
        let trait_def = self.db.id(self.trait_at(path)?);
        let args = self.in_bound(bound, path, |this, _| this.trait_args(trait_def, self_ty, path));
        Some(Predicate::implements(trait_def, args))
    }

    pub(crate) fn trait_args(&mut self, trait_def: DefId, self_ty: Ty, path: PathId) -> Args {
        self.generic_args(trait_def, &[self_ty], self.written_args(path), Omitted::InType(path.type_ref()))
    }

    /// Adds the lifetimes that a bound introduces to the innermost binder.
    fn in_bound<T>(
        &mut self,
        bound: &TypeBound,
        path: PathId,
        lower: impl FnOnce(&mut Self, Option<&'a GenericArgs>) -> T,
    ) -> T {
        let written = self.written_args(path);
        let mut lifetimes = self.binders.pop().unwrap_or_default();
        let outer = lifetimes.clone();
        if let TypeBound::ForLifetime(names, _) = bound {
            lifetimes.extend(names.iter().cloned().map(Lifetime::Named));
        }
        if let Some(inputs) = written.and_then(|written| self.sugar_inputs(written)) {
            lifetimes.extend(inputs.elided());
        }
        let lowered = self.under_binder(lifetimes, |this| lower(this, written));
        self.binders.push(outer);
        lowered
    }

    /// The lifetimes between the parentheses of `Fn(..)`.
    pub(super) fn sugar_inputs(&self, written: &GenericArgs) -> Option<Census> {
        match (written.parenthesized, &*written.args) {
            (GenericArgsParentheses::ParenSugar, &[GenericArg::Type(inputs)]) => Some(self.census(&[inputs])),
            _ => None,
        }
    }

    fn written_args(&self, path: PathId) -> Option<&'a GenericArgs> {
        self.store[path].segments().last()?.args_and_bindings
    }

    pub(super) fn trait_of(&self, bound: &TypeBound) -> Option<TraitId> {
        match *bound {
            TypeBound::Path(path, TraitBoundModifier::None) | TypeBound::ForLifetime(_, path) => self.trait_at(path),
            _ => None,
        }
    }

    pub(crate) fn trait_at(&self, path: PathId) -> Option<TraitId> {
        match resolve_type(self.db, &self.resolver, &self.store[path])? {
            (TypeNs::TraitId(trait_id), None) => Some(trait_id),
            _ => None,
        }
    }

    fn unknown_bound(&self, self_ty: Ty, reason: &str) -> Predicate {
        Predicate::new(PredicateKind::Unknown(self.gap(reason)), [self_ty])
    }
}
