//! Proving goals. Each kind of goal has a module; `search` holds the cache and handles cycles.

mod alias_relate;
mod assembly;
mod auto_trait;
mod builtin;
mod callable;
mod coherence;
mod merge;
mod opaque;
mod projection;
mod record;
mod search;
mod trait_method_opaque;
mod unsize;

pub(crate) use record::Recorder;
pub use search::{Dependencies, Dependency};
pub(crate) use search::{Entry, MAX_DEPTH, Search};

use crate::{
    Certainty, Flags, Gap, InferCtxt, Kind, Lang, MaybeCause, NoSolution, Predicate, PredicateKind, ProvenVia,
    Response, Sort, Ty, Verdict, limits,
};

/// The most nodes that a type may have. Past it, a goal overflows and an expression is unknown.
pub const MAX_TYPE_SIZE: u32 = 50_000;

/// How often the nested goals of one candidate are retried while they still make progress.
const MAX_ROUNDS: usize = 32;

type Answer = Result<Response, NoSolution>;

/// The result of evaluating a goal. What it taught is already applied.
pub struct Outcome {
    pub verdict: Verdict,
    /// The goal would fail if the hidden types that are not yet known offered only their opaques' bounds.
    pub fails_if_rigid: bool,
    /// An ambiguous goal is worth retrying once one of these variables is bound, or the storage has grown.
    pub waits_on: Vec<Ty>,
    pub dependencies: Dependencies,
    via: Option<ProvenVia>,
}

impl Outcome {
    fn new(result: Result<Certainty, NoSolution>) -> Outcome {
        let (verdict, fails_if_rigid) = match result {
            Ok(Certainty::Yes) => (Verdict::Holds, false),
            Ok(Certainty::Maybe { cause, fails_if_rigid }) => (Verdict::Ambiguous(cause), fails_if_rigid),
            Err(NoSolution) => (Verdict::Fails, false),
        };
        Outcome { verdict, fails_if_rigid, waits_on: Vec::new(), dependencies: Dependencies::default(), via: None }
    }

    fn certainty(&self) -> Result<Certainty, NoSolution> {
        match self.verdict {
            Verdict::Holds => Ok(Certainty::Yes),
            Verdict::Ambiguous(cause) => Ok(Certainty::Maybe { cause, fails_if_rigid: self.fails_if_rigid }),
            Verdict::Fails => Err(NoSolution),
        }
    }
}

impl InferCtxt<'_> {
    pub fn evaluate(&mut self, goal: Predicate) -> Outcome {
        let goal = self.resolve_predicate(goal);
        if let Some(outcome) = self.evaluate_without_search(goal) {
            self.record_leaf(goal, outcome.verdict);
            return outcome;
        }
        let (answer, dependencies, vars) = self.answer(goal);
        self.record_goal(goal, answer, &dependencies);
        let applied = answer.and_then(|response| self.attempt(|this| this.apply_response(response, &vars)).and(answer));
        let via = applied.ok().and_then(|response| response.via);
        Outcome { waits_on: vars, dependencies, via, ..Outcome::new(applied.map(|response| response.certainty)) }
    }

    /// The goals that are quicker to answer than to look up.
    fn evaluate_without_search(&mut self, goal: Predicate) -> Option<Outcome> {
        let holds = Some(Outcome::new(Ok(Certainty::Yes)));
        let self_ty = goal.self_ty();
        match (goal.kind, self_ty.kind()) {
            _ if goal.args.size() > MAX_TYPE_SIZE => {
                limits::overflowed();
                Some(Outcome::new(Ok(MaybeCause::Overflow.into())))
            }
            (PredicateKind::Outlives, _) => {
                if self.mode().tracks_regions {
                    let args = self.open(goal.args);
                    let longer = self.normalize(args[0]);
                    self.add_outlives(longer, args[1]);
                }
                holds
            }
            (PredicateKind::Unknown(gap), _) | (_, Kind::Unknown(gap)) => {
                self.taint_goal(goal, gap);
                holds
            }
            (PredicateKind::Trait(_) | PredicateKind::Projection(_), Kind::Var(Sort::General, _))
                if !self.is_guided_by_bounds(self_ty) =>
            {
                Some(Outcome { waits_on: vec![self_ty], ..Outcome::new(Ok(MaybeCause::Inference.into())) })
            }
            (PredicateKind::Trait(def), kind) if builtin::is_always_sized(kind) => {
                holds.filter(|_| self.cx.lang_of(def) == Some(Lang::Sized))
            }
            _ => None,
        }
    }

    /// Solves the goals added so far, as far as possible. The ambiguous ones stay.
    pub fn solve_goals(&mut self) -> Result<Verdict, NoSolution> {
        self.solve_nested().map(|certainty| Outcome::new(Ok(certainty)).verdict)
    }

    fn solve_nested(&mut self) -> Result<Certainty, NoSolution> {
        for _ in 0..MAX_ROUNDS {
            let before = self.progress();
            let mut certainty = Certainty::Yes;
            let mut ambiguous = Vec::new();
            while !self.goals.is_empty() {
                let mut goals = self.take_goals().into_iter();
                while let Some(goal) = goals.next() {
                    match self.evaluate(goal).certainty() {
                        Ok(Certainty::Yes) => {}
                        Ok(own) => {
                            ambiguous.push(goal);
                            certainty = certainty.and(own);
                        }
                        Err(NoSolution) => {
                            self.record_unasked(goals);
                            return Err(NoSolution);
                        }
                    }
                }
            }
            self.goals = ambiguous;
            if certainty == Certainty::Yes || self.progress() == before {
                return Ok(certainty);
            }
            self.forget_ambiguous_records();
        }
        limits::overflowed();
        Ok(MaybeCause::Overflow.into())
    }

    /// Answers the goal of a query, in the context made for it.
    fn compute(&mut self, goal: Predicate) -> Answer {
        let goal = Predicate::new(goal.kind, self.open_universally(goal.args));
        let answer = match goal.kind {
            PredicateKind::Trait(def) => {
                let args = goal.args.map(|ty| self.normalize(ty));
                self.compute_trait(def, args)
            }
            PredicateKind::Projection(def) => self.compute_projection(def, goal.args),
            PredicateKind::AliasRelate => self.compute_alias_relate(goal.sides().0, goal.sides().1),
            PredicateKind::NormalizesTo => match (goal.args[0], goal.args[0].kind()) {
                (alias, Kind::Opaque(def)) => self.compute_opaque_normalizes_to(def, alias, goal.term()),
                (alias, Kind::Projection(def)) => self.compute_projection_normalizes_to(def, alias, goal.term()),
                _ => Err(NoSolution),
            },
            PredicateKind::Outlives | PredicateKind::Unknown(_) => Ok(self.response(Certainty::Yes)),
        };
        // What depends on an unknown type is never refuted.
        match (answer, goal.args.has(Flags::UNKNOWN).then(|| goal.as_tuple().gap()).flatten()) {
            (Err(NoSolution), Some(gap)) => {
                self.taint_goal(goal, gap);
                Ok(self.response(Certainty::Yes))
            }
            _ => answer,
        }
    }

    /// Lets a goal pass for want of knowledge. What it would have inferred is unknown.
    fn taint_goal(&mut self, goal: Predicate, gap: Gap) {
        self.depend_on(Dependency::Unknown(gap));
        self.poison(goal.as_tuple(), gap);
    }
}
