//! Why an auto trait does not hold: a search, nearest part first, among the parts for which the solver refutes it.

use std::collections::VecDeque;

use opaque_solver::{
    DefId, DefiningAnchor, Flags, Gap, InferCtxt, Kind, Mode, Predicate, PredicateKind, Site, Verdict,
};
use rustc_hash::FxHashSet;

use crate::{Engine, LeakStep, Via};

/// How many parts one search looks at.
const MAX_PARTS: usize = 20_000;

#[derive(Default)]
pub(super) struct Findings {
    /// The paths to the parts that lack the trait whatever the generic arguments are: one for each place that holds any.
    pub culprits: Vec<Vec<LeakStep>>,
    /// What it would take of the generic parameters.
    pub conditions: Vec<Condition>,
    /// The first part about which nothing can be said.
    pub gap: Option<Gap>,
}

pub(super) struct Condition {
    pub goal: Predicate,
    pub path: Vec<LeakStep>,
}

struct Search<'a> {
    engine: &'a Engine<'a>,
    infcx: InferCtxt<'a>,
    /// Each goal met, with the index of the one that needs it.
    goals: Vec<(Predicate, Option<(usize, Via)>)>,
    findings: Findings,
}

impl Engine<'_> {
    pub(crate) fn following_leaks(&self, within: DefId) -> InferCtxt<'_> {
        InferCtxt::new(self.cx(), self.env(within), Mode { follows_leaks: true, ..Mode::new(DefiningAnchor::Error) })
    }

    /// Finds nothing if the goal holds.
    pub(super) fn find_culprits(&self, goal: Predicate, within: DefId, at_most: usize) -> Findings {
        let infcx = self.following_leaks(within);
        let mut search = Search { engine: self, infcx, goals: Vec::new(), findings: Findings::default() };
        search.run(goal, at_most);
        search.findings
    }
}

impl Via {
    /// Where a closure or future takes hold of the value.
    fn holder(&self) -> Option<Site> {
        match *self {
            Via::Captured { site, .. } | Via::HeldAcrossAwait { site, .. } => Some(site),
            _ => None,
        }
    }
}

impl Search<'_> {
    fn run(&mut self, root: Predicate, at_most: usize) {
        let mut pending = VecDeque::from([(root, None, None)]);
        let (mut seen, mut guilty) = (FxHashSet::default(), FxHashSet::default());
        while let Some((goal, parent, holder)) = pending.pop_front().filter(|_| guilty.len() < at_most) {
            if seen.len() > MAX_PARTS {
                return self.give_up(Gap::new(&format!("it has more than {MAX_PARTS} parts"), None));
            }
            let is_new = |&goal: &Predicate| !guilty.contains(&holder) && seen.insert((goal, holder));
            let Some(goal) = self.normalized(goal).filter(is_new) else { continue };
            let outcome = self.infcx.probe(|infcx| infcx.evaluate(goal));
            // A goal that holds on the strength of something unknown may still have a known part that fails.
            let gap = outcome.dependencies.gap().or(goal.self_ty().gap().filter(|_| goal.self_ty().is_unknown()));
            if outcome.verdict == Verdict::Holds && gap.is_none() {
                continue;
            }
            let index = self.goals.len();
            self.goals.push((goal, parent));
            match (self.engine.parts(&mut self.infcx, goal), gap) {
                (Some(parts), _) => pending.extend(parts.into_iter().map(|(part, via)| {
                    let holder = via.holder().filter(|_| at_most > 1).or(holder);
                    (part, Some((index, via)), holder)
                })),
                (None, Some(gap)) => self.give_up(gap),
                (None, None) if outcome.verdict != Verdict::Fails => {
                    self.give_up(Gap::new("the solver cannot decide a bound that it depends on", None));
                }
                (None, None) if self.depends_on_parameters(goal) => {
                    if self.findings.conditions.iter().all(|known| known.goal != goal) {
                        self.findings.conditions.push(Condition { goal, path: self.path_to(index) });
                    }
                }
                (None, None) => match self.missing_impls_on(index) {
                    Some(gap) => self.give_up(gap),
                    None => {
                        guilty.insert(holder);
                        self.findings.culprits.push(self.path_to(index));
                    }
                },
            }
        }
    }

    fn give_up(&mut self, gap: Gap) {
        self.findings.gap.get_or_insert(gap);
    }

    fn normalized(&mut self, goal: Predicate) -> Option<Predicate> {
        let normalized = self.infcx.probe(|infcx| {
            let goal = goal.map(|ty| infcx.normalize(ty.erase_regions()));
            infcx.solve_goals().ok().map(|_| infcx.resolve_predicate(goal))
        });
        let normalized = normalized.filter(|goal| !goal.args.has(Flags::VAR));
        if normalized.is_none() {
            self.give_up(Gap::new("an associated type in it is not known", None));
        }
        normalized
    }

    /// Whether some generic arguments would make a failing goal hold.
    fn depends_on_parameters(&self, goal: Predicate) -> bool {
        let is_auto = matches!(goal.kind, PredicateKind::Trait(def) if self.engine.program.trait_flags(def).is_auto);
        let is_open = !is_auto || matches!(goal.self_ty().kind(), Kind::Param(_) | Kind::Projection(_));
        is_open && goal.args.has(Flags::TYPE_PARAM)
    }

    /// An `unsafe impl Send` that a macro was to write would change the answer for a type of its crate.
    fn missing_impls_on(&self, index: usize) -> Option<Gap> {
        let program = self.engine.program;
        self.ancestry(index).find_map(|index| match self.goals[index].0.self_ty().kind() {
            Kind::Adt(def) => program.missing_own_impls(program.item(def).krate),
            _ => None,
        })
    }

    fn ancestry(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.goals[index].1.as_ref().map(|parent| parent.0))
    }

    fn path_to(&self, index: usize) -> Vec<LeakStep> {
        let step = |index: usize| match &self.goals[index] {
            (goal @ Predicate { kind: PredicateKind::Trait(lacks), .. }, Some((_, via))) => {
                Some(LeakStep { ty: goal.self_ty(), lacks: *lacks, via: via.clone() })
            }
            _ => None,
        };
        let mut path: Vec<LeakStep> = self.ancestry(index).filter_map(step).collect();
        path.reverse();
        path
    }
}
