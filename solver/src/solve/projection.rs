//! Associated types.
//!
//! A projection goal is solved against an unconstrained term, so that the expected type never picks the candidate.
//! If the trait is only assumed, by a where-clause or a bound, impls are not consulted: the alias is rigid unless
//! an assumption gives its value.

use super::Answer;
use super::assembly::{Goal, Tried};
use super::merge::flounder;
use crate::{
    Args, Certainty, DefId, DefineOpaqueTypes, Flags, Gap, InferCtxt, ItemKind, Kind, MemberKind, NoSolution,
    Predicate, PredicateKind, ProvenVia, Site, Source, Ty,
};

impl InferCtxt<'_> {
    pub(super) fn compute_projection(&mut self, def: DefId, args: Args) -> Answer {
        self.only_candidate(Source::UnconstrainedTerm, |this| {
            let args = args.map(|ty| this.normalize(ty));
            let (alias_args, mut expected) = args.split_output();
            let value = this.fresh_ty();
            let alias = Ty::new(Kind::Projection(def), alias_args);
            let certainty = this.evaluate(Predicate::new(PredicateKind::NormalizesTo, [alias, value])).certainty()?;
            let is_passed_on = this.resolve(expected).erase_regions() == this.resolve(value).erase_regions();
            if this.cx.rules.replaces_opaques_eagerly() && !is_passed_on {
                expected = this.replace_opaques_with_variables(expected)?;
            }
            this.equate(expected, value, DefineOpaqueTypes::Yes)?;
            Ok(certainty)
        })
    }

    pub(super) fn compute_projection_normalizes_to(&mut self, def: DefId, alias: Ty, term: Ty) -> Answer {
        let trait_def = self.cx.trait_of(def);
        let goal = Goal::new(self, trait_def, Predicate::projects_to(def, &alias.args(), term));
        let goal = match self.settle_self_ty(goal) {
            Ok(goal) => goal,
            Err(answer) => return answer,
        };
        let implements = Predicate::implements(trait_def, goal.trait_args());
        // A rigid alias asks nothing of its lifetimes, though the assumption that makes it rigid may name others.
        if self.mode().tracks_regions
            && !implements.args.has(Flags::TYPE_VAR)
            && self.probe(|this| this.evaluate(implements).via) == Some(ProvenVia::Assumption)
            && self.assumption_candidates(goal).is_empty()
        {
            return self.only_candidate(Source::Rigid, |this| this.stay_rigid(goal));
        }
        let implemented = self.evaluate(implements);
        let goal = goal.resolved(self);
        let mut candidates = self.assumption_candidates(goal);
        match (implemented.certainty(), implemented.via) {
            (Err(NoSolution), _) if candidates.is_empty() => return Err(NoSolution),
            (Ok(maybe @ Certainty::Maybe { .. }), None) if !self.is_in_a_cycle(maybe) => {
                return Ok(self.response(maybe));
            }
            (Ok(certainty), Some(ProvenVia::Assumption)) if candidates.is_empty() => {
                return self.only_candidate(Source::Rigid, |this| this.stay_rigid(goal).map(|_| certainty));
            }
            (_, Some(ProvenVia::Assumption)) => {}
            _ if candidates.is_empty() => self.implementation_candidates(goal, &mut candidates),
            _ => {}
        }
        // Neither the opaque's own answer nor its hidden type's is preferred, and both constrain the term.
        if candidates.iter().any(|candidate| candidate.source == Source::NormalizedSelfType) {
            return Ok(self.merge(&candidates).unwrap_or_else(|| flounder(&candidates)));
        }
        self.choose(candidates)
    }

    /// A trait goal that is itself being proven says nothing yet, and the candidates must speak for themselves.
    fn is_in_a_cycle(&self, certainty: Certainty) -> bool {
        matches!(certainty, Certainty::Maybe { cause: crate::MaybeCause::Overflow, .. })
    }

    pub(super) fn stay_rigid(&mut self, goal: Goal) -> Tried {
        let (def, _, term) = goal.projection().ok_or(NoSolution)?;
        let alias = Ty::new(Kind::Projection(def), goal.predicate.args.split_output().0);
        self.equate(term, alias, DefineOpaqueTypes::No).map(|()| Certainty::Yes)
    }

    /// Gives a projection goal its value. A trait goal needs none.
    pub(super) fn project(&mut self, goal: Goal, value: Ty) -> Tried {
        if let Some((def, own_args, term)) = goal.projection() {
            // A generic associated type exists only for the lifetimes that its `where Self: 'a` allows.
            if self.mode().tracks_regions && !own_args.is_empty() && self.cx.program.item(def).kind != ItemKind::Opaque
            {
                let clauses = self.cx.program.predicates(def);
                let outlives = clauses.iter().filter(|clause| clause.kind == PredicateKind::Outlives);
                self.goals.extend(outlives.map(|clause| clause.subst(goal.predicate.args.split_output().0)));
            }
            let value = self.normalize(value);
            self.equate(term, value, DefineOpaqueTypes::No)?;
        }
        Ok(Certainty::Yes)
    }

    pub(super) fn project_from_impl(&mut self, goal: Goal, impl_def: DefId, impl_args: Args) -> Tried {
        let (def, own_args, _) = goal.projection().ok_or(NoSolution)?;
        let program = self.cx.program;
        let item = program.item(def);
        if item.kind == ItemKind::Opaque {
            return self.project_trait_method_opaque(goal, impl_def, impl_args);
        }
        // The impl's where-clauses fix the parameters that its header does not, so the value needs them first.
        self.solve_nested()?;
        let members = program.members(impl_def);
        let member = members.iter().find(|member| member.kind == MemberKind::Type && member.name == item.name);
        let value = match member {
            Some(member) => program.declared_type(member.def).map(|ty| ty.subst(&[&impl_args, own_args].concat())),
            None => program.declared_type(def).map(|ty| ty.subst(goal.predicate.args.split_output().0)),
        };
        let missing = || Gap::new(&format!("this impl gives no type for `{}`", item.name), Site::item(impl_def)).into();
        self.project(goal, value.unwrap_or_else(missing))
    }
}
