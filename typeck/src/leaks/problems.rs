//! The later pass over the goals that the first one took on trust, now that other bodies may be read.

use opaque_solver::{
    DefId, Dependency, Flags, Gap, Head, InferCtxt, ItemKind, Kind, Predicate, PredicateKind, Proof, Site, Ty, Verdict,
};
use rustc_hash::FxHashSet;

use crate::check::{AssumedGoal, FirstPass};
use crate::failures::SEARCHED_LEVELS;
use crate::{Culprit, Engine, LeakStep, Problem, ProblemKind, ReliedOnLeak};

const MAX_CULPRITS: usize = 16;

impl Engine<'_> {
    pub(crate) fn leak_problems(&self, item: DefId) -> Vec<Problem> {
        let Some(first) = self.first_pass(item).filter(|_| self.is_whole(item)) else {
            return Vec::new();
        };
        if let Some(cycle) = first.checked.leaks_relied_on.iter().find_map(|&leak| self.cycle(item, leak)) {
            return vec![cycle];
        }
        let mut problems: Vec<Problem> = Vec::new();
        for assumed in &first.assumed {
            let problem = self.goals_of(assumed, &first.definitions).into_iter().find_map(|goal| {
                self.unmet_auto_trait(goal, item, assumed.site, assumed.bound_of)
                    .or_else(|| self.cycle_through_future(goal, item, assumed.site))
                    .or_else(|| self.not_general_enough(goal, item, assumed).filter(|_| !first.has_type_errors))
                    .or_else(|| self.too_deep(goal, item, assumed.site))
            });
            problems.extend(problem.filter(|new| !problems.iter().any(|known| known.site == new.site)));
        }
        problems.extend(self.recursive_future(item));
        problems
    }

    /// Why a goal that the first pass took on trust is neither proved nor reported.
    pub(crate) fn unproved_assumption(&self, item: DefId, first: &FirstPass) -> Option<Gap> {
        let (mut infcx, is_rejected) = (self.following_leaks(item), !self.problems(item).is_empty());
        first.assumed.iter().find_map(|assumed| {
            let unknown = infcx.probe(|infcx| infcx.evaluate(assumed.goal).dependencies.gap());
            let verdict = |goal: Predicate| {
                infcx.probe(|infcx| {
                    let goal = goal.map(|ty| infcx.normalize(ty.erase_regions()));
                    infcx.evaluate(goal).verdict
                })
            };
            let mut verdicts = self.goals_of(assumed, &first.definitions).into_iter().map(verdict);
            let is_unproved = unknown.is_none() && !is_rejected && verdicts.any(|it| it != Verdict::Holds);
            unknown.or_else(|| is_unproved.then(|| Gap::new("a bound needed here could not be proved", assumed.site)))
        })
    }

    /// Relating an opaque with its hidden type asked for its bounds. Outside the defining scope, they are asked anew.
    pub(super) fn goals_of(&self, assumed: &AssumedGoal, definitions: &[crate::check::Definition]) -> Vec<Predicate> {
        let goal = assumed.goal;
        if !matches!(goal.kind, PredicateKind::AliasRelate | PredicateKind::NormalizesTo) {
            return vec![goal];
        }
        let is_defined =
            |ty: &Ty| matches!(ty.kind(), Kind::Opaque(def) if assumed.bound_of.is_none_or(|it| it == def));
        let related = match goal.args.iter().position(is_defined) {
            Some(side) => Some((goal.args[side], goal.args[1 - side])),
            None => (definitions.iter().find(|it| Some(it.opaque) == assumed.bound_of))
                .map(|it| (self.program.opaque(it.opaque).identity, goal.sides().1)),
        };
        related.map(|(opaque, hidden)| self.cx().bounds_for_hidden_type(opaque, hidden)).unwrap_or_default()
    }

    /// The problem, if `goal` fails for want of an auto trait and an opaque is involved.
    pub(crate) fn unmet_auto_trait(
        &self,
        goal: Predicate,
        item: DefId,
        site: Site,
        bound_of: Option<DefId>,
    ) -> Option<Problem> {
        let mut infcx = self.following_leaks(item);
        let goal = goal.map(|ty| infcx.normalize(ty.erase_regions()));
        if infcx.probe(|infcx| infcx.evaluate(goal).verdict) != Verdict::Fails {
            return None;
        }
        let failure = self.failure(&mut infcx, goal);
        let asked = failure.outermost_bound();
        let of_meant_impl = failure.goals().find_map(|goal| Some((goal, self.auto_trait_of(goal)?)));
        let (goal, auto_trait) =
            of_meant_impl.or_else(|| self.outermost_auto_traits(&mut infcx, goal, Verdict::Fails).pop())?;
        let findings = (!goal.args.has(Flags::VAR)).then(|| self.find_culprits(goal, item, MAX_CULPRITS))?;
        let are_sure = self.knows_where_clauses(item);
        let unmet = findings.conditions.into_iter().filter(|_| are_sure).map(|it| it.path);
        let mut paths = findings.culprits.into_iter().chain(unmet).take(MAX_CULPRITS);
        let path = paths.next()?;
        let culprit = bound_of.map(Culprit::Opaque).or_else(|| self.culprit_on(goal, &path));
        let culprit = culprit.or_else(|| self.named_culprit_in(goal.self_ty(), item))?;
        let is_settled_late = matches!(goal.self_ty().kind(), Kind::Coroutine(site) if site.owner == item);
        let is_hidden = failure.is_behind_a_choice || (self.has_rival_impls(asked, item) && !is_settled_late);
        let needed_for = (asked != goal && is_hidden).then_some(asked);
        let kind = ProblemKind::AutoTraitFails { goal, auto_trait, path, others: paths.collect(), needed_for };
        Some(Problem::new(site, culprit, kind))
    }

    /// Whether rustc chose among several blanket impls, and so does not say what the one that was meant lacks.
    fn has_rival_impls(&self, goal: Predicate, item: DefId) -> bool {
        let PredicateKind::Trait(def) = goal.kind else { return false };
        let impls = self.program.trait_impls(self.env(item).scope(), def, Head::of(goal.self_ty()));
        impls.iter().filter(|&&it| Head::of(self.program.impl_header(it).args[0]) == Some(Head::Unnameable)).count() > 1
    }

    fn culprit_on(&self, goal: Predicate, path: &[LeakStep]) -> Option<Culprit> {
        let along_path = || [goal.self_ty()].into_iter().chain(path.iter().map(|step| step.ty));
        let named = |ty: Ty| ty.def().filter(|&def| self.program.item(def).kind == ItemKind::Opaque);
        let future = |ty: Ty| match ty.kind() {
            Kind::Coroutine(site) | Kind::AsyncClosure(site) => Some(Culprit::Async(site)),
            _ => None,
        };
        along_path().find_map(named).map(Culprit::Opaque).or_else(|| along_path().find_map(future))
    }

    /// rustc finds this when it checks borrows, and so at the call or at the defining use.
    fn not_general_enough(&self, goal: Predicate, item: DefId, assumed: &AssumedGoal) -> Option<Problem> {
        let goal = goal.map(|ty| self.normalized(ty, item).unwrap_or(ty).erase_regions());
        let asked = match self.auto_trait_of(goal) {
            Some(auto_trait) => vec![(goal, auto_trait)],
            None => self.outermost_auto_traits(&mut self.following_leaks(item), goal, Verdict::Holds),
        };
        let mut closed = asked.into_iter().filter(|it| !it.0.args.has(Flags::VAR));
        closed.find_map(|(goal, auto_trait)| {
            let path = self.forgotten_lifetime(goal, item)?;
            let culprit = assumed.bound_of.map(Culprit::Opaque).or_else(|| self.culprit_on(goal, &path))?;
            let checked = self.checked_body(item);
            let defining_use = checked.defining_uses.iter().find(|it| Site::item(it.opaque) == assumed.asked_at);
            let kind = ProblemKind::AutoTraitFails { goal, auto_trait, path, others: Vec::new(), needed_for: None };
            Some(Problem::new(defining_use.map_or(assumed.asked_at, |it| it.site), culprit, kind))
        })
    }

    fn auto_trait_of(&self, goal: Predicate) -> Option<DefId> {
        let PredicateKind::Trait(def) = goal.kind else { return None };
        self.program.trait_flags(def).is_auto.then_some(def)
    }

    /// The auto traits nearest to the root, through the goals that have this verdict.
    fn outermost_auto_traits(
        &self,
        infcx: &mut InferCtxt<'_>,
        root: Predicate,
        verdict: Verdict,
    ) -> Vec<(Predicate, DefId)> {
        let (mut found, mut opened) = (Vec::new(), FxHashSet::from_iter([root]));
        let mut pending: Vec<Proof> = vec![infcx.prove(root, SEARCHED_LEVELS)];
        while let Some(proof) = pending.pop() {
            let goal = proof.goal;
            match self.auto_trait_of(goal) {
                _ if proof.verdict != verdict => {}
                Some(def) => found.push((goal, def)),
                // A proof tree is recorded only so far, and its leaves may have more below them.
                None if proof.candidates.is_empty() => {
                    let reads_bodies = |it: &mut InferCtxt<'_>| {
                        it.evaluate(goal).dependencies.all().contains(&Dependency::ReadsBodies)
                    };
                    if !goal.args.has(Flags::VAR) && opened.insert(goal) && infcx.probe(reads_bodies) {
                        pending.push(infcx.prove(goal, SEARCHED_LEVELS));
                    }
                }
                None => {
                    let candidates = proof.candidates.into_iter().filter(|it| it.verdict == verdict);
                    pending.extend(candidates.flat_map(|it| it.nested).rev());
                }
            }
        }
        found
    }

    /// rustc reads a hidden type while it checks the body that asks, so that hidden type must not wait on that body.
    fn cycle(&self, item: DefId, leak: ReliedOnLeak) -> Option<Problem> {
        let definable = self.definable(item);
        let opaque = self.opaques_read_for(leak).into_iter().find(|&opaque| match definable.contains(&opaque) {
            true => self.rules.leaks_read_type_of_in_defining_scope(),
            false => self.waits_on(opaque, item),
        })?;
        let goal = Predicate::implements(leak.auto_trait, [self.program.opaque(opaque).identity]);
        let kind = ProblemKind::AutoTraitCycle { goal, in_defining_scope: definable.contains(&opaque) };
        Some(Problem::new(leak.site, opaque, kind))
    }

    /// What a future holds is known only once its body is checked, but that is still inside the defining scope.
    fn cycle_through_future(&self, goal: Predicate, item: DefId, site: Site) -> Option<Problem> {
        let definable = Some(self.definable(item))
            .filter(|it| !it.is_empty() && self.rules.leaks_read_type_of_in_defining_scope())?;
        let dependencies = self.following_leaks(item).evaluate(goal.map(Ty::erase_regions)).dependencies;
        dependencies.all().iter().find_map(|&dependency| match dependency {
            Dependency::Leak { opaque, auto_trait } if definable.contains(&opaque) => {
                let goal = Predicate::implements(auto_trait, [self.program.opaque(opaque).identity]);
                Some(Problem::new(site, opaque, ProblemKind::AutoTraitCycle { goal, in_defining_scope: true }))
            }
            _ => None,
        })
    }

    /// The opaques whose hidden types it takes to confirm a leak, its own first.
    fn opaques_read_for(&self, leak: ReliedOnLeak) -> Vec<DefId> {
        let Some(owner) = self.program.item(leak.opaque).parent else { return Vec::new() };
        let goal = Predicate::implements(leak.auto_trait, [self.program.opaque(leak.opaque).identity.erase_regions()]);
        let dependencies = self.following_leaks(owner).evaluate(goal).dependencies;
        let nested = dependencies.all().iter().filter_map(|dependency| match *dependency {
            Dependency::Leak { opaque, .. } if opaque != leak.opaque => Some(opaque),
            _ => None,
        });
        [leak.opaque].into_iter().chain(nested).collect()
    }

    fn waits_on(&self, opaque: DefId, item: DefId) -> bool {
        let krate = self.program.item(item).krate;
        let (mut pending, mut seen) = (vec![opaque], FxHashSet::default());
        while let Some(opaque) = pending.pop() {
            let is_ours = self.program.item(opaque).krate == krate;
            for body in if is_ours { self.definers(opaque) } else { Vec::new() } {
                if body == item {
                    return true;
                }
                if seen.insert(body) {
                    let leaks = self.summary(body).leaks_relied_on.clone();
                    pending.extend(leaks.into_iter().flat_map(|leak| self.opaques_read_for(leak)));
                }
            }
        }
        false
    }
}
