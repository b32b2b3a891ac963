//! `dyn` types: their bounds are lowered as predicates on a stand-in for `Self`, which is then taken off.

use opaque_solver::{Args, Flags, Kind, Param, Predicate, PredicateKind, Region, Symbol, Ty};
use ra_ap_hir_def::TraitId;
use ra_ap_hir_def::expr_store::path::GenericArgs;
use ra_ap_hir_def::type_ref::TypeBound;

use super::{Lifetime, Lowering, Omitted, TypePosition};

/// Ends the walk over supertraits that, in a wrong program, imply ever larger ones.
const IMPLIED_BOUNDS_LIMIT: usize = 512;

impl Lowering<'_> {
    pub(super) fn object(&mut self, bounds: &[TypeBound]) -> Ty {
        let mut region = None;
        let mut predicates = Vec::new();
        for bound in bounds {
            match *bound {
                TypeBound::Lifetime(lifetime) => region = Some(self.region(&Lifetime::written(self.store, lifetime))),
                _ => self.under_binder([], |this| this.bound(stand_in(), bound, &mut predicates)),
            }
        }
        self.assemble_object(region, predicates)
    }

    /// A trait used as a type without `dyn`, as editions before 2021 allow.
    pub(super) fn bare_object(&mut self, trait_id: TraitId, written: Option<&GenericArgs>, omitted: Omitted) -> Ty {
        let inputs = written.and_then(|written| self.sugar_inputs(written));
        let mut predicates = Vec::new();
        self.under_binder(inputs.iter().flat_map(|inputs| inputs.elided()), |this| {
            this.trait_bound(stand_in(), trait_id, written, omitted, &mut predicates);
        });
        self.assemble_object(None, predicates)
    }

    fn assemble_object(&self, written_region: Option<Ty>, written: Vec<Predicate>) -> Ty {
        let written_count = written.len();
        let (mut principal, mut implied_region) = (None, None);
        let (mut projections, mut auto_traits) = (Vec::<Ty>::new(), Vec::new());
        for (index, predicate) in self.with_implied(written).into_iter().enumerate() {
            let is_written = index < written_count;
            let args = Args::new(&predicate.args[1..]);
            let mentions_self = args.iter().any(|arg| arg.find(Flags::TYPE_PARAM, is_stand_in).is_some());
            match predicate.kind {
                PredicateKind::Unknown(gap) if is_written => return gap.into(),
                _ if predicate.self_ty() != stand_in() => {}
                PredicateKind::Trait(def) if is_written && self.db.trait_flags(def).is_auto => {
                    auto_traits.push(def);
                }
                PredicateKind::Trait(_) if is_written && mentions_self => {
                    return self.unknown("a `dyn` type leaves out an argument whose default is `Self`");
                }
                PredicateKind::Trait(def) if is_written => {
                    principal.get_or_insert(Ty::new(Kind::DynTrait(def), args));
                }
                PredicateKind::Projection(def) if !mentions_self => {
                    let constrains_same =
                        |known: &Ty| known.def() == Some(def) && known.args().split_output().0 == args.split_output().0;
                    if !projections.iter().any(constrains_same) {
                        projections.push(Ty::new(Kind::DynProjection(def), args));
                    }
                }
                PredicateKind::Outlives if implied_region != Some(Region::Static.into()) => {
                    implied_region = Some(args.open_binder(Ty::erased)[0]);
                }
                _ => {}
            }
        }
        if principal.is_none() && auto_traits.is_empty() {
            return self.unknown("a `dyn` type names no trait");
        }
        let fallback = if self.place == TypePosition::Body { Ty::erased() } else { Region::Static.into() };
        let region = written_region.or(implied_region).or(self.object_lifetime).unwrap_or(fallback);
        Ty::dynamic(region, principal, projections, auto_traits)
    }

    /// Appends what the supertraits of these bounds say.
    fn with_implied(&self, mut predicates: Vec<Predicate>) -> Vec<Predicate> {
        for next in 0..IMPLIED_BOUNDS_LIMIT {
            let Some(&predicate) = predicates.get(next) else { break };
            let PredicateKind::Trait(def) = predicate.kind else { continue };
            for implied in self.db.super_predicates(def).iter() {
                let implied = implied.subst_merging_binders(predicate.args);
                if !predicates.contains(&implied) {
                    predicates.push(implied);
                }
            }
        }
        predicates
    }
}

/// No item has this many parameters, so substitution leaves it alone.
fn stand_in() -> Ty {
    Kind::Param(Param { index: u32::MAX, name: Symbol::new("Self") }).into()
}

fn is_stand_in(ty: Ty) -> Option<()> {
    matches!(ty.kind(), Kind::Param(Param { index: u32::MAX, .. })).then_some(())
}
