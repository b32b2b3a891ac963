//! Requiring and solving goals, and asking what a type is now.

use opaque_solver::{
    Args, DefId, DefineOpaqueTypes, Dependency, Flags, Gap, InferCtxt, Kind, MaybeCause, NoSolution, Node, Outcome,
    Predicate, PredicateKind, Site, Ty, Verdict, limits,
};

use super::{AssumedGoal, Checker};
use crate::ReliedOnLeak;

/// How many levels of a proof tree an explanation shows.
const EXPLAINED_LEVELS: usize = 10;

/// How often the pending goals are gone through in one call. Only goals that grow for ever reach it.
const MAX_ROUNDS: usize = 256;

pub(super) struct Obligation {
    pub goal: Predicate,
    pub site: Site,
    /// The opaque whose bound this is.
    pub bound_of: Option<DefId>,
    /// Why it was last ambiguous. `None` if it was never tried.
    pub cause: Option<MaybeCause>,
    pub waits_on: Vec<Ty>,
    stored_opaques: usize,
    /// Its latest proof tree, if that taught nothing and a later one should replace it.
    replaceable_proof: Option<usize>,
}

impl Obligation {
    pub fn is_stalled(&self, infcx: &InferCtxt<'_>) -> bool {
        self.cause.is_some()
            && self.stored_opaques == infcx.opaque_uses().len()
            && self.waits_on.iter().all(|&var| infcx.shallow(var) == var)
    }
}

impl Checker<'_> {
    pub(super) fn require(&mut self, goal: Predicate, at: impl Into<Node>) {
        self.infcx.add_goal(goal);
        self.collect_goals(self.site(at), None);
    }

    /// Requires the where-clauses of an item.
    pub(super) fn require_predicates(&mut self, def: DefId, args: Args, at: impl Into<Node>) {
        for clause in self.program.predicates(def).iter().filter(|clause| clause.kind != PredicateKind::Outlives) {
            self.infcx.add_goal(clause.subst(&args));
        }
        let site = self.site(at);
        self.instantiated.insert(site.node, def);
        self.collect_goals(site, None);
    }

    /// Takes over what the inference context has left behind, and notes that it came from `site`.
    pub(super) fn collect_goals(&mut self, site: Site, bound_of: Option<DefId>) {
        let first_new = self.storage_sites.len();
        self.storage_sites.resize(self.infcx.opaque_uses().len(), site);
        let bound_of = bound_of.or_else(|| self.infcx.opaque_uses().get(first_new)?.opaque.def());
        for goal in self.infcx.take_goals() {
            let waits_on = Vec::new();
            self.pending.push(Obligation {
                goal,
                site,
                bound_of,
                cause: None,
                waits_on,
                stored_opaques: 0,
                replaceable_proof: None,
            });
        }
        self.report_related_siblings(site);
    }

    /// Solves the pending goals as far as they go.
    pub(super) fn select(&mut self) {
        for _ in 0..MAX_ROUNDS {
            if self.pending.is_settled(&self.infcx) {
                return;
            }
            while let Some(obligation) = self.pending.next(&self.infcx) {
                self.try_obligation(obligation);
            }
        }
        limits::reached(Gap::new(limits::OVERFLOW, None));
    }

    fn try_obligation(&mut self, mut obligation: Obligation) {
        let proof = self.is_explained(&obligation).then(|| self.infcx.prove(obligation.goal, EXPLAINED_LEVELS));
        let (before, stored_opaques) = (self.infcx.progress(), self.infcx.opaque_uses().len());
        let outcome = self.infcx.evaluate(obligation.goal);
        if let (Some(proof), Some(proofs)) = (proof, &mut self.proofs) {
            let index = obligation.replaceable_proof.unwrap_or(proofs.len());
            proofs.splice(index..proofs.len().min(index + 1), [(obligation.site, proof)]);
            obligation.replaceable_proof = (self.infcx.progress() == before).then_some(index);
        }
        self.collect_goals(obligation.site, obligation.bound_of);
        match outcome.verdict {
            Verdict::Holds => self.note_assumptions(&obligation, &outcome),
            Verdict::Fails => self.report_unmet(&obligation),
            Verdict::Ambiguous(_) if outcome.dependencies.all().contains(&Dependency::Exhausted) => {
                self.report_overflow(&obligation)
            }
            Verdict::Ambiguous(cause) => {
                let stalled =
                    Obligation { cause: Some(cause), waits_on: outcome.waits_on, stored_opaques, ..obligation };
                self.pending.stall(stalled, &self.infcx);
            }
        }
    }

    fn is_explained(&self, obligation: &Obligation) -> bool {
        self.proofs.is_some()
            && (obligation.bound_of.is_some()
                || obligation.replaceable_proof.is_some()
                || self.opaque_in(obligation.goal.as_tuple()).is_some())
    }

    fn note_assumptions(&mut self, obligation: &Obligation, outcome: &Outcome) {
        let &Obligation { goal, site, bound_of, .. } = obligation;
        let mut reads_bodies = outcome.dependencies.all().contains(&Dependency::Coroutine);
        for &dependency in outcome.dependencies.all() {
            if let Dependency::Leak { opaque, auto_trait } = dependency {
                reads_bodies = true;
                let leak = ReliedOnLeak { opaque, auto_trait, site: self.blamed_site(site, goal) };
                if !self.checked.leaks_relied_on.contains(&leak) {
                    self.checked.leaks_relied_on.push(leak);
                }
            }
        }
        if reads_bodies {
            self.assumed.push(AssumedGoal { goal, site: self.blamed_site(site, goal), asked_at: site, bound_of });
        }
    }

    /// Whether a goal could hold, an unknown hidden type offering only its opaque's bounds. Changes nothing.
    pub(super) fn may_hold(&mut self, goal: Predicate) -> bool {
        let outcome = self.infcx.probe(|infcx| infcx.evaluate(goal));
        outcome.verdict != Verdict::Fails && !outcome.fails_if_rigid
    }

    /// Makes two types equal, or changes nothing. Subtyping is equality here, lifetimes being erased.
    pub(super) fn try_unify(&mut self, found: Ty, expected: Ty, at: impl Into<Node>) -> Result<(), NoSolution> {
        let site = self.site(at);
        let (engine, defined) = (self.engine, self.opaque_defined_by(found, expected));
        self.claim_needed_too_soon(found, expected, site);
        self.infcx.attempt(|infcx| {
            infcx.equate(found, expected, DefineOpaqueTypes::Yes)?;
            // An `AliasRelate` that cannot hold is a mismatch here, not an unmet goal later.
            let goals = infcx.take_goals();
            goals.iter().for_each(|&goal| infcx.add_goal(goal));
            let mut deferred = goals.into_iter().filter(|goal| goal.kind == PredicateKind::AliasRelate);
            deferred.all(|goal| Self::may_relate(engine, infcx, goal)).then_some(()).ok_or(NoSolution)
        })?;
        self.collect_goals(site, defined);
        if let Some(opaque) = defined {
            self.note_defining_use(opaque, site);
        }
        Ok(())
    }

    pub(super) fn unify(&mut self, found: Ty, expected: Ty, at: impl Into<Node> + Copy) {
        if self.try_unify(found, expected, at).is_err() {
            self.report_mismatch(found, expected, at.into());
        }
    }

    /// The type as far as it is known after solving what can be solved. Under today's next solver, an opaque in its
    /// defining scope gives way to its hidden type.
    pub(super) fn current(&mut self, ty: Ty, at: impl Into<Node>) -> Ty {
        if self.infcx.resolve(ty).has(Flags::TYPE_VAR) {
            self.select();
        }
        let ty = self.infcx.resolve(ty);
        if !self.infcx.cx.rules.always_normalizes_opaques() || !self.infcx.may_normalize(ty) {
            return ty;
        }
        let hidden = self.infcx.normalize_opaque(ty).unwrap_or(ty);
        self.collect_goals(self.site(at), ty.def());
        self.infcx.resolve(hidden)
    }

    /// The type, whose head must be known by now. If it is not, that is reported and the type is unknown.
    pub(super) fn known(&mut self, ty: Ty, at: impl Into<Node> + Copy) -> Ty {
        let ty = self.current(ty, at);
        if ty.is_general_var() { self.report_needs_type(ty, at.into()) } else { ty }
    }

    /// Whether a pending goal says that the variable is `Sized`.
    pub(super) fn is_bound_to_be_sized(&self, var: Ty) -> bool {
        let sized = self.lang(opaque_solver::Lang::Sized).map(PredicateKind::Trait);
        self.pending_on(var).any(|goal| Some(goal.kind) == sized)
    }

    pub(super) fn pending_on(&self, var: Ty) -> impl Iterator<Item = Predicate> {
        let goals = self.pending.iter().map(|obligation| obligation.goal);
        goals.filter(move |goal| {
            matches!(goal.self_ty().kind(), Kind::Var(..)) && self.infcx.shallow(goal.self_ty()) == var
        })
    }
}
