//! The spelling of bounds: in `impl` and `dyn` types, in goals and in impl headers.

use opaque_solver::{Args, DefId, Kind, Lang, Predicate, PredicateKind, Region, Ty};

use super::doc::Doc;
use super::writer::{Style, Writer};
use crate::items::{inherits, own_bounds};
use crate::terms::ELIDED;

const CALL_TRAITS: [Lang; 6] =
    [Lang::Fn, Lang::FnMut, Lang::FnOnce, Lang::AsyncFn, Lang::AsyncFnMut, Lang::AsyncFnOnce];

/// A trait with the associated types written inside it: `Iterator<Item = u8>`.
struct TraitBound {
    def: DefId,
    args: Args,
    constraints: Vec<(DefId, Args)>,
}

impl Writer<'_, '_> {
    pub(super) fn impl_trait(&mut self, opaque: Ty) -> Doc {
        let mut bounds = self.traits_of(opaque);
        for outlives in own_bounds(self.cx, opaque).filter(|bound| bound.kind == PredicateKind::Outlives) {
            bounds.push(self.under_binder(&[], |this| this.ty(outlives.sides().1)));
        }
        self.not_code(docs!["impl ", Doc::sum(bounds)])
    }

    pub(super) fn traits_of(&mut self, opaque: Ty) -> Vec<Doc> {
        let own: Vec<Predicate> = own_bounds(self.cx, opaque).collect();
        let is_sized = |bound: &TraitBound| self.cx.is_lang(bound.def, &[Lang::Sized]);
        let is_implied = |bound: &TraitBound| self.cx.is_lang(bound.def, &[Lang::MetaSized, Lang::PointeeSized]);
        let (sized, mut traits): (Vec<_>, Vec<_>) = self.group(&own).into_iter().partition(is_sized);
        traits.retain(|bound| !is_implied(bound));

        let mut bounds: Vec<Doc> = traits.iter().map(|bound| self.trait_bound(bound)).collect();
        if own.iter().any(|bound| matches!(bound.kind, PredicateKind::Unknown(_))) {
            bounds.push("{unknown}".into());
        }
        if sized.is_empty() && self.cx.program.lang_item(Lang::Sized).is_some() {
            bounds.push("?Sized".into());
        } else if bounds.is_empty() {
            bounds.push("Sized".into());
        }
        bounds
    }

    pub(super) fn dyn_trait(&mut self, args: Args) -> Doc {
        let of_any_self = |&bound: &Ty| Predicate::from_dyn_bound(bound, Kind::Hole.into());
        let predicates: Vec<Predicate> = args[1..].iter().filter_map(of_any_self).collect();
        let mut traits = self.group(&predicates);
        traits.sort_by_key(|bound| self.cx.program.trait_flags(bound.def).is_auto.then(|| self.cx.name(bound.def)));
        let mut bounds: Vec<Doc> = traits.iter().map(|bound| self.trait_bound(bound)).collect();
        let goes_without_saying = match args[0].kind() {
            Kind::Region(Region::Erased | Region::OfCall(_)) | Kind::Var(..) => true,
            Kind::Region(Region::Static) => matches!(self.style, Style::Block | Style::Phrase),
            _ => false,
        };
        if goes_without_saying {
            return docs!["dyn ", Doc::sum(bounds)];
        }
        bounds.push(self.ty(args[0]));
        let doc = docs!["dyn ", Doc::sum(bounds)];
        if self.style == Style::Exact { docs!["(", doc, ")"] } else { doc }
    }

    /// Puts each constraint inside the trait that has its associated type, itself or through a supertrait.
    fn group(&self, predicates: &[Predicate]) -> Vec<TraitBound> {
        let as_trait = |predicate: &Predicate| match predicate.kind {
            PredicateKind::Trait(def) => Some(TraitBound { def, args: predicate.args, constraints: Vec::new() }),
            _ => None,
        };
        let mut traits: Vec<TraitBound> = predicates.iter().filter_map(as_trait).collect();
        for predicate in predicates {
            let PredicateKind::Projection(name) = predicate.kind else { continue };
            let Some(owner) = self.cx.program.item(name).parent else { continue };
            let same_args = |bound: &TraitBound| predicate.args.starts_with(&bound.args);
            let closeness = |bound: &TraitBound| (same_args(bound), bound.def == owner);
            let heirs = traits.iter_mut().rev().filter(|bound| inherits(self.cx, bound.def, owner));
            if let Some(bound) = heirs.max_by_key(|bound| closeness(bound)) {
                bound.constraints.push((name, predicate.args));
            }
        }
        traits
    }

    fn trait_bound(&mut self, bound: &TraitBound) -> Doc {
        let constrained = bound.constraints.iter().flat_map(|constraint| constraint.1);
        let terms: Vec<Ty> = bound.args.into_iter().chain(constrained).collect();
        self.under_binder(&terms, |this| this.trait_with_args(bound))
    }

    fn trait_with_args(&mut self, bound: &TraitBound) -> Doc {
        let name = self.name(bound.def);
        if let [_, inputs] = *bound.args
            && inputs.kind() == Kind::Tuple
            && self.cx.is_lang(bound.def, &CALL_TRAITS)
        {
            let output = bound.constraints.first().map_or(Ty::unit(), |constraint| constraint.1.split_output().1);
            return docs![name, Doc::List('(', self.all(&inputs.args()), ')'), self.returning(output)];
        }
        let mut args = self.own_args(bound.def, &bound.args, 1);
        for &(associated, constraint) in &bound.constraints {
            let (its_args, value) = constraint.split_output();
            let own = self.own_args(associated, its_args, self.cx.program.generics(associated).parent_count);
            args.push(docs![self.cx.name(associated), Doc::angled(own), " = ", self.ty(value)]);
        }
        docs![name, Doc::angled(args)]
    }

    pub(super) fn predicate(&mut self, goal: Predicate) -> Doc {
        self.under_binder(&goal.args, |this| match goal.kind {
            PredicateKind::Trait(_) | PredicateKind::Outlives | PredicateKind::Unknown(_) => {
                docs![this.ty(goal.self_ty()), ": ", this.bound_of(goal)]
            }
            PredicateKind::Projection(def) => {
                let (args, value) = goal.args.split_output();
                docs![this.ty(Ty::new(Kind::Projection(def), args)), " == ", this.ty(value)]
            }
            PredicateKind::AliasRelate => docs![this.ty(goal.sides().0), " == ", this.ty(goal.sides().1)],
            PredicateKind::NormalizesTo => docs![this.ty(goal.sides().0), " normalizes-to ", this.ty(goal.sides().1)],
        })
    }

    pub(super) fn bound_of(&mut self, goal: Predicate) -> Doc {
        match goal.kind {
            PredicateKind::Trait(def) => {
                self.trait_with_args(&TraitBound { def, args: goal.args, constraints: vec![] })
            }
            PredicateKind::Outlives => self.ty(goal.sides().1),
            _ => "{unknown}".into(),
        }
    }

    pub(super) fn impl_header(&mut self, impl_def: DefId) -> Doc {
        let header = self.cx.program.impl_header(impl_def);
        let generics = self.cx.program.generics(impl_def);
        let params = generics.params.iter().map(|param| param.name.as_str()).filter(|&name| name != ELIDED);
        let implemented = header.trait_def.map_or(Doc::EMPTY, |def| {
            let bound = self.bound_of(Predicate::implements(def, header.args));
            docs![if header.is_negative { "!" } else { "" }, bound, " for "]
        });
        docs!["impl", Doc::angled(params.map(Doc::from).collect()), " ", implemented, self.ty(header.args[0])]
    }

    pub(super) fn call_signature(&mut self, closure: Ty) -> Doc {
        let Some(parts) = closure.closure_parts() else {
            return docs!["Future<Output = ", self.ty(closure.args()[0]), ">"];
        };
        let prefix = if matches!(closure.kind(), Kind::AsyncClosure(_)) { "Async" } else { "" };
        let name =
            if matches!(parts.kind.kind(), Kind::ClosureKind(_)) { self.ty(parts.kind) } else { "FnOnce".into() };
        if !matches!(parts.signature.kind(), Kind::FnPtr(_)) {
            return docs![prefix, name, "(", self.ty(parts.signature), ")"];
        }
        let (inputs, output) = parts.signature.args().open_binder(Ty::erased).split_output();
        docs![prefix, name, Doc::List('(', self.all(inputs), ')'), self.returning(output)]
    }
}
