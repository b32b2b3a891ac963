//! Finding the candidates of a trait goal, or of the normalization of one of its associated types.
//!
//! Each candidate is tried in a probe, nested goals included, and kept as a canonical response.

use rustc_hash::FxHashSet;

use super::Answer;
use crate::{
    Args, Certainty, DefId, DefineOpaqueTypes, Flags, FloatTy, Head, InferCtxt, IntTy, ItemKind, Kind, MaybeCause,
    Mode, NoSolution, Predicate, PredicateKind, Response, Sort, Source, Ty, has_leak,
};

/// A normalized goal with its binder opened.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub trait_def: DefId,
    /// A trait predicate, or a projection predicate whose value is an unconstrained variable.
    pub predicate: Predicate,
    trait_arity: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub source: Source,
    pub response: Response,
}

pub(super) type Tried = Result<Certainty, NoSolution>;

/// Whether a fn pointer or `dyn` type is written in `ty`.
fn has_binder(ty: Ty) -> bool {
    Ty::binds(ty.kind()) || (ty.captures().is_none() && !ty.is_alias() && ty.args().into_iter().any(has_binder))
}

impl Goal {
    pub fn new(infcx: &InferCtxt<'_>, trait_def: DefId, predicate: Predicate) -> Goal {
        let trait_arity = infcx.cx.program.generics(trait_def).params.len().min(predicate.args.len());
        Goal { trait_def, predicate, trait_arity }
    }

    pub fn self_ty(self) -> Ty {
        self.predicate.self_ty()
    }

    pub fn with_self_ty(self, self_ty: Ty) -> Goal {
        Goal { predicate: self.predicate.with_self_ty(self_ty), ..self }
    }

    pub fn resolved(self, infcx: &InferCtxt<'_>) -> Goal {
        Goal { predicate: infcx.resolve_predicate(self.predicate), ..self }
    }

    pub fn trait_args(self) -> &'static [Ty] {
        &self.predicate.args.as_slice()[..self.trait_arity]
    }

    /// The associated type asked for, its own arguments, and the variable for its value.
    pub fn projection(self) -> Option<(DefId, &'static [Ty], Ty)> {
        let PredicateKind::Projection(def) = self.predicate.kind else { return None };
        let (args, value) = self.predicate.args.split_output();
        Some((def, &args[self.trait_arity..], value))
    }
}

impl InferCtxt<'_> {
    pub(super) fn compute_trait(&mut self, def: DefId, args: Args) -> Answer {
        let goal = Goal::new(self, def, Predicate::implements(def, args));
        let goal = match self.settle_self_ty(goal) {
            Ok(goal) => goal,
            Err(answer) => return answer,
        };
        let mut candidates = self.assumption_candidates(goal);
        if self.mode().coherence.is_some() || !self.is_decided_by_assumption(&candidates) {
            self.implementation_candidates(goal, &mut candidates);
        }
        self.choose(candidates)
    }

    /// Normalizes the self type as the rules ask. `Err` is the goal's answer, when that type gives no candidates.
    pub(super) fn settle_self_ty(&mut self, goal: Goal) -> Result<Goal, Answer> {
        let mut self_ty = self.shallow(goal.self_ty());
        if self.cx.rules.always_normalizes_opaques() || self.mode().coherence.is_some() {
            self_ty =
                self.normalize_opaque(self_ty).ok_or(Ok(Response::unconstraining(MaybeCause::Overflow.into())))?;
        }
        let goal = goal.with_self_ty(self_ty);
        match self_ty.kind() {
            Kind::Unknown(gap) => {
                self.taint_goal(goal.predicate, gap);
                Err(Ok(self.response(Certainty::Yes)))
            }
            Kind::Var(Sort::General, _) if self.is_guided_by_bounds(self_ty) => Err(self.guide_by_bounds(goal)),
            Kind::Var(Sort::General, _) => {
                Err(self.solve_nested().map(|it| self.response(it.and(MaybeCause::Inference.into()))))
            }
            _ => Ok(goal.resolved(self)),
        }
    }

    pub(super) fn candidate(&mut self, source: Source, run: impl FnOnce(&mut Self) -> Tried) -> Option<Candidate> {
        let answer = self.probe(|this| {
            this.record_candidate(source, |this| {
                let certainty = run(this)?.and(this.solve_nested()?);
                Ok(this.response(certainty))
            })
        });
        Some(Candidate { source, response: answer.ok()? })
    }

    /// Answers a goal that has one way to hold.
    pub(super) fn only_candidate(&mut self, source: Source, run: impl FnOnce(&mut Self) -> Tried) -> Answer {
        let candidate = self.candidate(source, run).ok_or(NoSolution)?;
        self.record_choice(source);
        Ok(candidate.response)
    }

    /// From where-clauses, and from the bounds of a rigid alias.
    pub(super) fn assumption_candidates(&mut self, goal: Goal) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for &clause in self.env().clauses() {
            if clause.kind == goal.predicate.kind && self.may_match(clause.args, goal) {
                candidates
                    .extend(self.candidate(Source::WhereClause(clause), |this| this.match_where_clause(goal, clause)));
            }
        }
        let mut alias = goal.self_ty();
        while alias.is_alias() {
            for bound in self.cx.implied_bounds(alias.kind()).iter().filter(|bound| bound.kind == goal.predicate.kind) {
                if bound.self_ty().kind() == goal.self_ty().kind() {
                    let mut bound = bound.subst(&alias.args());
                    // An opaque has `'static` for what it does not capture, and is the same type with anything there.
                    if bound.self_ty().def().is_some_and(|def| self.cx.program.item(def).kind == ItemKind::Opaque) {
                        bound = bound.with_self_ty(goal.self_ty());
                    }
                    candidates.extend(self.candidate(Source::AliasBound(bound), |this| this.match_bound(goal, bound)));
                }
            }
            // `T::A::B` also has what the bounds of `T::A` say of its `B`.
            match alias.kind() {
                Kind::Projection(_) => alias = alias.args()[0],
                _ => break,
            }
        }
        candidates
    }

    /// From impls, the language, `dyn` bounds, and what the self type normalizes to.
    pub(super) fn implementation_candidates(&mut self, goal: Goal, candidates: &mut Vec<Candidate>) {
        if self.is_unknowable(goal) {
            candidates.extend(self.candidate(Source::Unknowable, |_| Ok(MaybeCause::Inference.into())));
            return;
        }
        if goal.self_ty().kind() == Kind::Dyn {
            for bound in self.cx.object_bounds(goal.self_ty()) {
                if bound.kind == goal.predicate.kind {
                    candidates.extend(self.candidate(Source::Object(bound), |this| this.match_bound(goal, bound)));
                }
            }
        }
        let has_assumption = !candidates.is_empty();
        self.builtin_candidates(goal, candidates);
        if candidates.last().is_some_and(|it| it.source == Source::Builtin && it.response.is_trivially_true()) {
            return;
        }
        let impls = self.impls_for(goal);
        for &def in &impls {
            let header = self.cx.program.impl_header(def);
            if !header.is_negative && self.may_match_impl(header.args, goal) {
                candidates.extend(self.candidate(Source::Impl(def), |this| this.match_impl(goal, def)));
            }
        }
        let may_leak = |&ty: &Ty| has_binder(ty) || ty.closure_parts().is_some();
        if candidates.len() > 1 && goal.predicate.args.iter().any(may_leak) {
            candidates.retain(|it| !matches!(it.source, Source::Impl(def) if self.is_not_general_enough(goal, def)));
        }
        if goal.projection().is_none() && !has_assumption && self.cx.program.trait_flags(goal.trait_def).is_auto {
            candidates.extend(self.auto_trait_candidate(goal, &impls));
        }
        candidates.extend(self.candidate_after_normalizing_self_ty(goal));
    }

    /// Whether an impl's header, or a function that it asks for, fits the goal only if binders are ignored.
    fn is_not_general_enough(&self, goal: Goal, def: DefId) -> bool {
        let mut infcx = InferCtxt::new(self.cx, self.env(), Mode { tracks_regions: true, ..self.mode() });
        let asked = Ty::tuple(goal.trait_args().iter().copied());
        let asked = asked.replace(Flags::VAR | Flags::ERASED, &mut |part| {
            (part.is_var() || part.is_region())
                .then(|| infcx.fresh(if part.is_region() { Sort::Region } else { Sort::General }))
        });
        let args = infcx.fresh_args(def);
        let header = self.cx.program.impl_header(def).args.subst(&args).map(|ty| infcx.normalize(ty));
        if infcx.equate_args(&asked.args(), &header).is_err() {
            return false;
        }
        for clause in self.cx.program.predicates(def).iter().map(|clause| clause.subst(&args)) {
            let is_call = matches!(clause.kind, PredicateKind::Trait(it) if self.cx.lang_of(it).and_then(|it| it.callable()).is_some());
            if is_call && infcx.shallow(clause.self_ty()).closure_parts().is_some() {
                infcx.evaluate(clause);
            }
        }
        has_leak(infcx.outlives())
    }

    pub(super) fn impls_for(&self, goal: Goal) -> Vec<DefId> {
        use {FloatTy::*, IntTy::*};
        let with_head = |head| self.cx.program.trait_impls(self.env().scope(), goal.trait_def, head);
        let with_any = |kinds: &[Kind]| {
            let (impls, mut seen) =
                (kinds.iter().flat_map(|&it| with_head(Some(Head::Rigid(it))).to_vec()), FxHashSet::default());
            impls.filter(|&it| seen.insert(it)).collect()
        };
        match goal.self_ty().kind() {
            Kind::Var(Sort::Int, _) => {
                with_any(&[I8, I16, I32, I64, I128, Isize, U8, U16, U32, U64, U128, Usize].map(Kind::Int))
            }
            Kind::Var(Sort::Float, _) => with_any(&[F16, F32, F64, F128].map(Kind::Float)),
            Kind::Var(..) => with_head(Some(Head::Unnameable)).to_vec(),
            _ => with_head(Head::of(goal.self_ty())).to_vec(),
        }
    }

    pub(super) fn match_impl(&mut self, goal: Goal, def: DefId) -> Tried {
        let args = self.fresh_args(def);
        let header = self.cx.program.impl_header(def).args.subst(&args).map(|ty| self.normalize(ty));
        self.equate_args(goal.trait_args(), &header)?;
        for clause in self.cx.program.predicates(def).iter() {
            self.add_goal(clause.subst(&args));
        }
        match goal.projection() {
            Some(_) => self.project_from_impl(goal, def, args),
            None => Ok(Certainty::Yes),
        }
    }

    fn match_where_clause(&mut self, goal: Goal, clause: Predicate) -> Tried {
        let mut args = self.open(clause.args);
        if args != clause.args {
            args = args.map(|ty| self.normalize(ty));
        }
        self.equate_args(&goal.predicate.args, &args).map(|()| Certainty::Yes)
    }

    /// Matches a bound that is already said of the goal's self type.
    pub(super) fn match_bound(&mut self, goal: Goal, bound: Predicate) -> Tried {
        let args = self.open(bound.args);
        if args[0] != goal.self_ty() {
            let self_ty = args[0].map_args(|ty| self.normalize(ty));
            self.relate_rigid(goal.self_ty(), crate::Variance::Invariant, self_ty, DefineOpaqueTypes::No)?;
        }
        let rest: Vec<Ty> = args[1..].iter().map(|&ty| self.normalize(ty)).collect();
        self.equate_args(&goal.predicate.args[1..], &rest).map(|()| Certainty::Yes)
    }

    fn may_match(&self, clause: Args, goal: Goal) -> bool {
        clause.iter().zip(goal.trait_args()).all(|(&pattern, &actual)| self.may_unify(pattern, actual, false))
    }

    pub(super) fn may_match_impl(&self, header: Args, goal: Goal) -> bool {
        header.iter().zip(goal.trait_args()).all(|(&pattern, &actual)| self.may_unify(pattern, actual, true))
    }

    /// A cheap test that spares most candidates a probe. In an impl's header, parameters stand for anything.
    fn may_unify(&self, pattern: Ty, actual: Ty, in_impl: bool) -> bool {
        let is_flexible = |ty: Ty| match ty.kind() {
            Kind::Region(_) | Kind::Var(Sort::General | Sort::Region, _) | Kind::Unknown(_) => true,
            Kind::Const(_) => ty.unevaluated().is_some(),
            Kind::Projection(_) => ty.binders_needed() > 0,
            Kind::Opaque(_) => {
                (self.cx.rules.defers_alias_relate() || self.mode().coherence.is_some()) && self.may_normalize(ty)
            }
            _ => false,
        };
        match (pattern.kind(), actual.kind()) {
            (Kind::Param(_) | Kind::Projection(_), _) if in_impl => true,
            // An impl for a type that did not resolve would otherwise make every goal of its trait ambiguous.
            (Kind::Unknown(_), Kind::Adt(_) | Kind::Param(_) | Kind::Projection(_) | Kind::Opaque(_)) if in_impl => {
                false
            }
            (Kind::Int(_), Kind::Var(Sort::Int, _)) | (Kind::Float(_), Kind::Var(Sort::Float, _)) => true,
            _ if is_flexible(pattern) || is_flexible(actual) => true,
            (left, right) => {
                let (patterns, actuals) = (pattern.args(), actual.args());
                left == right
                    && patterns.len() == actuals.len()
                    && patterns.into_iter().zip(actuals).all(|(left, right)| self.may_unify(left, right, in_impl))
            }
        }
    }
}
