//! An auto trait that holds, but whose proof nests deeper than the crate's `recursion_limit`.
//!
//! rustc goes depth first and remembers what it has proved, so how deep it meets a type depends on its order. It meets
//! none nearer than by the shortest way, and that is what is counted here.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use opaque_solver::{DefId, Flags, Gap, Kind, Predicate, PredicateKind, Site, Ty, limits};
use rustc_hash::FxHashSet;

use crate::memoized::memoized_method;
use crate::{Engine, LeakStep, Problem, ProblemKind, Via};

/// How many parts one search looks at.
const MAX_PARTS: usize = 20_000;
/// The most goals that one future is taken to add, with its wrappers. Shorter chains are not searched.
const GOALS_PER_FUTURE: usize = 16;

/// A goal, its depth, and the goal and the step that led to it.
type Nested = (Predicate, usize, Option<(usize, Via)>);

/// The goals of one proof.
struct Nesting {
    goals: Vec<Nested>,
    deepest: usize,
}

impl Nesting {
    fn depth(&self) -> usize {
        self.goals[self.deepest].1
    }

    /// What is awaited on the way to the deepest goal, outermost first.
    fn chain(&self, auto_trait: DefId) -> Vec<(usize, LeakStep)> {
        let path = std::iter::successors(Some(&self.goals[self.deepest]), |it| Some(&self.goals[it.2.as_ref()?.0]));
        let awaited = path.filter_map(|(goal, depth, from)| match from {
            Some((_, via @ Via::HeldAcrossAwait { .. })) => {
                Some((*depth, LeakStep { ty: goal.self_ty(), lacks: auto_trait, via: via.clone() }))
            }
            _ => None,
        });
        Vec::from_iter(awaited).into_iter().rev().collect()
    }
}

impl Engine<'_> {
    pub(super) fn too_deep(&self, goal: Predicate, item: DefId, site: Site) -> Option<Problem> {
        let (PredicateKind::Trait(auto_trait), ty) = (goal.kind, goal.self_ty()) else { return None };
        let (culprit, limit) = (self.culprit_in(ty)?, self.program.recursion_limit(self.program.item(item).krate));
        if !self.program.trait_flags(auto_trait).is_auto || self.nested_futures(ty) * GOALS_PER_FUTURE < limit {
            return None;
        }
        let nesting = Some(self.nesting(goal, item, &FxHashSet::default())).filter(|it| it.depth() > limit)?;
        if self.nesting(goal, item, &self.proved_in_crate(auto_trait, site, limit)).depth() <= limit {
            let reason = "it is within the recursion limit only if rustc checks another body first";
            limits::reached(Gap::new(reason, site));
            return None;
        }
        let (depth, chain) = (nesting.depth(), nesting.chain(auto_trait));
        Some(Problem::new(site, culprit, ProblemKind::TooDeep { auto_trait, depth, limit, chain }))
    }

    /// Breadth first. Nothing is nested in a goal that is `proved`.
    fn nesting(&self, goal: Predicate, item: DefId, proved: &FxHashSet<Predicate>) -> Nesting {
        let mut infcx = self.following_leaks(item);
        let mut nesting = Nesting { goals: vec![(goal.map(Ty::erase_regions), 0, None)], deepest: 0 };
        let (mut pending, mut seen) = (BinaryHeap::from([Reverse((0, 0))]), FxHashSet::default());
        while let Some(Reverse((depth, index))) = pending.pop().filter(|_| seen.len() < MAX_PARTS) {
            let goal = nesting.goals[index].0;
            if proved.contains(&goal) || !seen.insert(goal) {
                continue;
            }
            nesting.deepest = index;
            let is_declared = matches!(goal.kind, PredicateKind::Trait(def) if self.is_promised(goal.self_ty(), def));
            for (part, via) in self.parts(&mut infcx, goal).filter(|_| !is_declared).unwrap_or_default() {
                let part = part.map(|ty| self.normalized(ty, item).unwrap_or(ty).erase_regions());
                // What a closure captures is one tuple, and what a future saves is one witness.
                let depth = depth + 1 + usize::from(matches!(via, Via::Captured { .. } | Via::HeldAcrossAwait { .. }));
                pending.push(Reverse((depth, nesting.goals.len())));
                nesting.goals.push((part, depth, Some((index, via))));
            }
        }
        nesting
    }

    /// All that rustc may have in its cache from other places than `site`, whatever order it takes them in.
    fn proved_in_crate(&self, auto_trait: DefId, site: Site, limit: usize) -> FxHashSet<Predicate> {
        let mut open = Vec::new();
        for item in self.program.items_of_crate(self.program.item(site.owner).krate) {
            let Some(first) = self.first_pass(item) else { continue };
            let others = first.assumed.iter().filter(|it| it.site != site);
            let goals = others.flat_map(|assumed| self.goals_of(assumed, &first.definitions));
            let types = goals.flat_map(|goal| goal.args.to_vec()).filter(|ty| !ty.has(Flags::VAR));
            open.extend(types.map(|ty| (Predicate::implements(auto_trait, [ty]), item)));
        }
        let mut proved = FxHashSet::default();
        loop {
            let before = open.len();
            open.retain(|&(goal, item)| {
                let nesting = self.nesting(goal, item, &proved);
                proved.extend(nesting.goals.iter().map(|it| it.0).filter(|_| nesting.depth() <= limit));
                nesting.depth() > limit
            });
            if open.len() == before {
                return proved;
            }
        }
    }

    /// The length of the longest chain of futures in `ty`, each of which holds the next.
    pub fn nested_futures(&self, ty: Ty) -> usize {
        let mut longest = 0;
        ty.visit(Flags::OPAQUE | Flags::CLOSURE, |part| {
            if let Kind::Opaque(_) | Kind::Coroutine(_) = part.kind() {
                longest = longest.max(self.chain_length(part.kind().into()));
            }
        });
        longest
    }

    fn chain_length(&self, future: Ty) -> usize {
        memoized_method!(self.chain_length, [cycle_result = |_, _, _| 0.into()], |engine, future: Ty| -> usize {
            match future.kind() {
                Kind::Coroutine(site) => 1 + engine.nested_futures(Ty::new(Kind::Tuple, engine.held_types(site))),
                _ => future.def().map_or(0, |opaque| engine.nested_futures(engine.hidden_type(opaque).ty)),
            }
        })
    }
}
