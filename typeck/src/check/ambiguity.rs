//! "Type annotations needed": when that is sure, and whose fault it is.

use opaque_solver::{DefId, Flags, Gap, Kind, Lang, MaybeCause, Node, Predicate, PredicateKind, Proof, Site, Ty};

use super::Checker;
use super::obligations::Obligation;
use crate::failures::SEARCHED_LEVELS;
use crate::tree::{ExprKind, ItemUse};
use crate::{Culprit, Problem, ProblemKind};

const ANNOTATIONS_NEEDED: &str = "type annotations are needed here";

/// A type that had to be known before anything said what it is. That is ours if an opaque is put into it later.
pub(super) struct NeededTooSoon {
    gap: Gap,
    site: Site,
    annotation_sites: Vec<Site>,
}

impl Checker<'_> {
    /// As in rustc, an earlier error may be why something is not inferred.
    pub(super) fn is_sure_of_ambiguity(&self) -> bool {
        !self.has_type_errors && !self.body.has_unexpanded_macros
    }

    /// A variable that had to be known by now.
    pub(super) fn report_needs_type(&mut self, ty: Ty, at: Node) -> Ty {
        // A goal that waits on an unknown type would have told us.
        self.taint_goals_with_unknowns();
        let (ty, site) = (self.infcx.resolve(ty), self.site(at));
        let opaque = self.opaque_in(ty).filter(|def| self.definable.contains(def));
        // A cycle through an auto trait is the cause of whatever it leaves uninferred.
        if let Some(obligation) = self.pending.take_first(|it| matches!(it.cause, Some(MaybeCause::AutoTraitCycle(_))))
        {
            self.report_ambiguous(&obligation);
        }
        let opaque = opaque.or(self.influence.at(site)).or_else(|| self.opaque_holding_up(ty));
        if let Some(opaque) = opaque {
            self.explain_unknown_hidden_type(opaque, ty, site);
        }
        let culprit = opaque.map(Culprit::Opaque).or_else(|| self.future_waiting_on(ty));
        let is_sure = self.is_sure_of_ambiguity();
        if culprit.is_none() && is_sure && ty.gap().is_none() {
            let (gap, annotation_sites) = (Gap::new(ANNOTATIONS_NEEDED, site), self.annotation_sites(ty));
            self.needed_too_soon = Some(NeededTooSoon { gap, site, annotation_sites });
        }
        self.report(site, culprit, ty, is_sure.then_some(ProblemKind::UnknownType { ty }), ANNOTATIONS_NEEDED)
    }

    /// Reports the type that was needed too soon, if relating these two shows that it holds an opaque or a future.
    pub(super) fn claim_needed_too_soon(&mut self, a: Ty, b: Ty, stored_at: Site) {
        let Some(gap) = self.needed_too_soon.as_ref().map(|it| it.gap) else { return };
        let (a, b) = (self.infcx.resolve(a), self.infcx.resolve(b));
        if a.kind() == b.kind() {
            return a.args().into_iter().zip(b.args()).for_each(|(a, b)| self.claim_needed_too_soon(a, b, stored_at));
        }
        let stored = [(a, b), (b, a)].into_iter().find(|(slot, _)| slot.kind() == Kind::Unknown(gap));
        if let Some(culprit) = stored.and_then(|(_, value)| self.culprit_in(value))
            && let Some(NeededTooSoon { site, annotation_sites, .. }) = self.needed_too_soon.take()
        {
            let problem = Problem::new(site, culprit, ProblemKind::TypedTooLate { stored_at });
            self.add_problem(Problem { annotation_sites, ..problem });
            self.reported.push(gap);
        }
    }

    pub(super) fn taint_goals_with_unknowns(&mut self) {
        let goals: Vec<Ty> = self.pending.iter().map(|obligation| obligation.goal.as_tuple()).collect();
        for goal in goals {
            self.poison(goal, self.infcx.resolve(goal));
        }
        self.select();
    }

    /// A goal that is still ambiguous when nothing more can be inferred.
    pub(super) fn report_ambiguous(&mut self, obligation: &Obligation) {
        let (goal, site) = (self.infcx.resolve_predicate(obligation.goal), obligation.site);
        let (culprit, kind) = match obligation.cause {
            Some(MaybeCause::Overflow) if !goal.args.has(Flags::TYPE_VAR) || self.influence.at(site).is_some() => {
                return self.report_overflow(obligation);
            }
            Some(MaybeCause::AutoTraitCycle(opaque)) => {
                let goal = ambiguous_leaf(&self.infcx.prove(goal, SEARCHED_LEVELS));
                (Some(opaque.into()), Some(ProblemKind::AutoTraitCycle { goal, in_defining_scope: true }))
            }
            cause => {
                let blamed = if let Some(MaybeCause::HiddenTypeUnknown(opaque)) = cause { Some(opaque) } else { None };
                let opaque = blamed
                    .or(self.opaque_in(goal.as_tuple()).filter(|def| self.definable.contains(def)))
                    .or_else(|| self.opaque_waiting_on(goal.as_tuple()));
                let kind = match goal.kind {
                    PredicateKind::Trait(trait_def) if blamed.is_none() && self.lacks_self_type(site, goal) => {
                        ProblemKind::UnknownImpl { trait_def }
                    }
                    _ => ProblemKind::AmbiguousGoal { goal },
                };
                let culprit = opaque.map(Culprit::Opaque).or_else(|| self.future_waiting_on(goal.as_tuple()));
                let bound = if let PredicateKind::Trait(def) = goal.kind { Some(def) } else { None };
                let bound = bound.filter(|&def| self.lang(Lang::Sized) != Some(def));
                let of_parameter = culprit.is_none().then(|| self.uninferred_parameter(site, goal.self_ty())).flatten();
                let (culprit, kind) = match of_parameter {
                    Some((culprit, param)) => (Some(culprit), ProblemKind::UninferredParameter { param, bound }),
                    None => (culprit, kind),
                };
                (culprit, self.is_sure_of_ambiguity().then_some(kind))
            }
        };
        self.report(site, culprit, goal.as_tuple(), kind, ANNOTATIONS_NEEDED);
    }

    /// If `var` is a generic argument of a function that is named at `site` and returns an opaque: that, and the parameter.
    fn uninferred_parameter(&self, site: Site, var: Ty) -> Option<(Culprit, Ty)> {
        let culprit = self.opaque_made_at(site)?;
        self.tree.exprs.iter().filter(|expr| site.node == expr.origin.into()).find_map(|expr| {
            let ExprKind::Item(ItemUse { def, args, .. }) = expr.kind else { return None };
            let index = args.iter().position(|&arg| var.is_general_var() && self.infcx.shallow(arg) == var)?;
            Some((culprit, self.program.generics(def).identity()[index]))
        })
    }

    /// The opaque whose hidden type is not inferred for want of a variable in `ty`.
    fn opaque_waiting_on(&self, ty: Ty) -> Option<DefId> {
        self.infcx.opaque_uses().iter().find(|entry| self.share_a_variable(entry.hidden, ty))?.opaque.def()
    }

    /// The opaque for whose hidden type a goal waits that would decide a variable in `ty`.
    fn opaque_holding_up(&self, ty: Ty) -> Option<DefId> {
        let goals =
            self.pending.iter().map(|it| it.goal).filter(|goal| matches!(goal.kind, PredicateKind::Projection(_)));
        let mut deciding = goals.filter(|goal| self.share_a_variable(goal.term(), ty));
        deciding.find_map(|goal| self.opaque_in(goal.self_ty())).filter(|def| self.definable.contains(def))
    }

    /// The async block or closure whose result is not inferred for want of a variable in `ty`.
    fn future_waiting_on(&self, ty: Ty) -> Option<Culprit> {
        self.async_results.iter().find(|it| self.share_a_variable(it.1, ty)).map(|it| Culprit::Async(it.0))
    }

    pub(super) fn share_a_variable(&self, a: Ty, b: Ty) -> bool {
        let b = self.infcx.resolve(b);
        let is_in_b = |var: Ty| b.find(Flags::TYPE_VAR, |it| (it == var).then_some(()));
        self.infcx.resolve(a).find(Flags::TYPE_VAR, |part| part.is_var().then(|| is_in_b(part)).flatten()).is_some()
    }
}

/// The deepest goal that is ambiguous for the same cause as `proof`.
fn ambiguous_leaf(proof: &Proof) -> Predicate {
    let nested = proof.candidates.iter().flat_map(|candidate| &candidate.nested);
    nested.into_iter().find(|inner| inner.verdict == proof.verdict).map_or(proof.goal, ambiguous_leaf)
}
