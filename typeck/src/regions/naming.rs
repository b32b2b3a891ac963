//! Member constraints: each lifetime in a hidden type must be `'static` or an argument of its opaque.
//!
//! Of the arguments that lie between a lifetime's bounds, it takes the shortest. The shorter lifetimes choose first,
//! since what they take is a lower bound for the longer ones.

use opaque_solver::{DefId, Flags, Kind, Node, OpaqueOrigin, OpaqueUse, Region, Site, Ty, first_bad_argument};
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Universals};
use super::implied::Outlives;
use super::{Category, Cause, RegionChecker, SecondPass};
use crate::check::FirstPass;
use crate::remap::to_definition;
use crate::{Problem, ProblemKind};

pub(super) struct Solution {
    graph: Graph,
    pub universals: Universals,
    /// The parameters and aliases that are known to outlive a universal lifetime.
    pub type_bounds: Vec<Outlives>,
    /// For each universal lifetime, all that the body makes it outlive.
    below: Vec<FxHashSet<Ty>>,
    /// Those that had no bound at all when they chose.
    unbounded: FxHashSet<Ty>,
}

/// A use of an opaque whose arguments are all parameters of the body.
#[derive(Clone)]
struct Defining {
    def: DefId,
    entry: OpaqueUse,
    site: Site,
    cause: Cause,
    /// `'static`, then the lifetimes that this use captures.
    choices: Vec<Ty>,
}

impl RegionChecker<'_> {
    pub(super) fn name_lifetimes(mut self, first: &FirstPass) -> SecondPass {
        let uses = self.uses_in_first_pass_shape(first);
        let mut solution = Solution::new(&self);
        let mut pass = SecondPass { definitions: first.definitions.clone(), ..SecondPass::default() };
        let mut defining: Vec<Defining> = Vec::new();
        for (entry, cause) in uses {
            match self.as_defining(entry, cause, &solution) {
                Ok(found) => defining.extend(found),
                Err(problem) => pass.problems.push(*problem),
            }
        }
        let rules = self.infcx.cx.rules;
        pass.problems.retain(|problem| {
            !(rules.relates_uses_that_differ_in_lifetimes()
                && defining.iter().any(|it| problem.culprit == it.def.into()))
        });
        pass.problems.truncate(if self.is_exact { 1 } else { 0 });
        pass.problems.append(&mut self.problems);
        let every_use = defining.clone();
        pass.problems.extend(self.join_uses(&mut defining, &mut solution).filter(|_| self.is_exact));
        solution.choose(&defining);

        for definition in &mut pass.definitions {
            let mut named = defining.iter().filter(|it| it.def == definition.opaque).filter_map(|it| {
                let (hidden, kind) = self.named(it, &solution);
                let is_placed = self.is_returned(it.def) && definition.site.node != Node::Item;
                let site = if it.site.owner == self.owner && !is_placed { it.site } else { definition.site };
                pass.problems.extend(kind.map(|kind| Problem::new(site, it.def, kind)));
                to_definition(self.engine.program, OpaqueUse { hidden, ..it.entry }).ok()
            });
            definition.hidden = named.next().unwrap_or(definition.hidden);
            named.for_each(drop);
        }
        pass.problems.extend(self.escaping_parameters(&solution));
        for (site, captured, must_outlive) in self.short_lived_parameters(&solution) {
            let is_sure = self.is_exact && matches!(captured.kind(), Kind::Param(_));
            let is_ours = |problem: &Problem| problem.site == site || !pass.definitions.is_empty();
            match self.engine.named_culprit_in(captured, self.owner).filter(|_| is_sure) {
                _ if pass.problems.iter().any(is_ours) => {}
                Some(culprit) => {
                    let kind = ProblemKind::CaptureEscapes { captured, must_outlive };
                    pass.problems.push(Problem::new(site, culprit, kind));
                }
                None => self.left_to_rustc.push(site.node),
            }
        }
        self.write_back(&every_use, &solution);
        SecondPass { bodies: self.bodies, left_to_rustc: self.left_to_rustc, ..pass }
    }

    /// Files each constraint under its graph. A lifetime of a hidden type must outlive the one it was named after.
    fn write_back(&mut self, uses: &[Defining], solution: &Solution) {
        for (&(longer, shorter), &cause) in self.infcx.outlives().iter().zip(&self.outlives_causes) {
            self.bodies[cause.body].outlives.push(((self.infcx.resolve(longer), self.infcx.resolve(shorter)), cause));
        }
        for it in uses.iter().filter(|it| self.engine.program.opaque(it.def).origin != OpaqueOrigin::AsyncFn) {
            let (body, cause) = (&mut self.bodies[it.cause.body], Cause { category: Category::OpaqueType, ..it.cause });
            body.hidden.push((it.def, it.entry.hidden, cause.origin));
            let named = members(it.entry.hidden).into_iter().filter_map(|member| {
                Some(((member, solution.universals_equal_to(&solution.lower_bounds(member), &it.choices)?), cause))
            });
            body.outlives.extend(named);
        }
        self.bodies.iter_mut().flat_map(|body| &mut body.locals).for_each(|ty| *ty = self.infcx.resolve(*ty));
    }

    fn is_returned(&self, opaque: DefId) -> bool {
        self.engine.program.opaque(opaque).origin == OpaqueOrigin::Return
    }

    /// The uses that this pass met, each with its hidden type spelled as the first pass has it.
    fn uses_in_first_pass_shape(&mut self, first: &FirstPass) -> Vec<(OpaqueUse, Cause)> {
        let mut uses = Vec::new();
        self.solve();
        for index in 0..self.infcx.opaque_uses().len() {
            let entry = self.infcx.opaque_uses()[index];
            let key = self.infcx.resolve(entry.opaque).erase_regions();
            let stored = first.storage.iter().find(|stored| stored.opaque == key);
            // A prepopulated entry with no lifetimes at all is used as it stands.
            let is_pattern = Ty::tuple([entry.opaque, entry.hidden]).has(Flags::ERASED) && index < first.storage.len();
            if let Some(stored) = stored.filter(|_| !is_pattern) {
                self.cause = Cause { point: None, ..self.storage_causes[index] };
                uses.push((entry.opaque, self.conform(entry.hidden, stored.hidden), self.cause));
            }
        }
        let resolve = |ty| self.infcx.resolve(ty);
        uses.into_iter()
            .map(|(key, hidden, cause)| (OpaqueUse { opaque: resolve(key), hidden: resolve(hidden) }, cause))
            .collect()
    }

    /// `None` for a use that the first pass has already found not to be defining.
    fn as_defining(
        &self,
        entry: OpaqueUse,
        cause: Cause,
        solution: &Solution,
    ) -> Result<Option<Defining>, Box<Problem>> {
        let site = self.site(cause.origin);
        let Some(def) = entry.opaque.def().filter(|_| first_bad_argument(entry.opaque).is_none()) else {
            return Ok(None);
        };
        let mut choices = vec![Ty::from(Region::Static)];
        let mut args = self.engine.program.opaque(def).identity.args().to_vec();
        for (param, arg) in args.iter_mut().zip(entry.opaque.args()) {
            if !param.is_region() {
                *param = arg;
            } else if param.has(Flags::REGION_PARAM) {
                let argument = solution.equal_universal(arg).unwrap_or_else(Ty::erased);
                let kind = match argument.kind() {
                    Kind::Region(Region::Param(_)) if !choices.contains(&argument) => None,
                    Kind::Region(Region::Param(_)) => Some(ProblemKind::RepeatedArgument { argument }),
                    _ => Some(ProblemKind::ArgumentIsNoParameter { argument }),
                };
                if let Some(kind) = kind {
                    return Err(Box::new(Problem::new(site, def, kind)));
                }
                choices.push(argument);
                *param = argument;
            }
        }
        Ok(Some(Defining {
            def,
            entry: OpaqueUse { opaque: Ty::new(entry.opaque.kind(), &*args), ..entry },
            site,
            cause,
            choices,
        }))
    }

    /// Uses with the same arguments have one hidden type. Those that differ only in lifetimes may be an error.
    fn join_uses(&self, defining: &mut Vec<Defining>, solution: &mut Solution) -> Option<Problem> {
        let mut problem = None;
        let mut distinct: Vec<Defining> = Vec::new();
        for new in defining.drain(..) {
            let is_same = |known: &&Defining| {
                let mut pairs = known.entry.opaque.args().into_iter().zip(new.entry.opaque.args());
                let are_equal = |(a, b): (Ty, Ty)| a == b || (a.is_region() && solution.universals.are_equal(a, b));
                known.def == new.def && pairs.all(are_equal)
            };
            if let Some(same) = distinct.iter().find(is_same) {
                for (a, b) in members(same.entry.hidden).into_iter().zip(members(new.entry.hidden)) {
                    solution.graph.add(a, b);
                    solution.graph.add(b, a);
                }
                continue;
            }
            let erased = new.entry.opaque.erase_regions();
            let similar = distinct.iter().find(|known| known.entry.opaque.erase_regions() == erased);
            if let Some(previous) = similar.filter(|_| !self.infcx.cx.rules.distinguishes_permuted_lifetimes()) {
                let kind = ProblemKind::ConflictingLifetimes { previous_site: previous.site };
                problem = Some(Problem::new(new.site, new.def, kind));
            }
            distinct.push(new);
        }
        *defining = distinct;
        solution.find_upper_bounds();
        problem
    }

    /// The hidden type with its lifetimes named, and what is wrong with them.
    fn named(&self, defining: &Defining, solution: &Solution) -> (Ty, Option<ProblemKind>) {
        let mut names = FxHashMap::default();
        let mut uncaptured = None;
        for member in members(defining.entry.hidden) {
            let (above, below) = (solution.above(member), solution.lower_bounds(member));
            let name = solution.universals_equal_to(&below, &defining.choices);
            let foreign = above.iter().rev().copied().find(|region| !defining.choices.contains(region));
            if name.is_none() {
                uncaptured = uncaptured.or(Some(foreign));
            }
            let is_guess = !self.is_exact && solution.unbounded.contains(&member);
            names.insert(member, name.or(foreign).filter(|_| !is_guess).unwrap_or_else(Ty::erased));
        }
        let hidden = defining.entry.hidden.replace(Flags::REGION_VAR, &mut |part| {
            part.is_region().then(|| {
                names.get(&part).copied().or_else(|| solution.equal_universal(part)).unwrap_or_else(Ty::erased)
            })
        });
        // The future of an `async fn` captures all there is. What cannot be named there is the borrow check's to find.
        let uncaptured =
            uncaptured.filter(|_| self.engine.program.opaque(defining.def).origin != OpaqueOrigin::AsyncFn);
        let uncaptured = uncaptured.map(|lifetime| ProblemKind::UncapturedLifetime { hidden, lifetime });
        (hidden, uncaptured.or_else(|| self.unmet_lifetime_bound(defining.entry, solution)))
    }
}

/// The lifetimes of a hidden type. A closure also carries its owner's parameters, and those need no capturing.
pub(crate) fn members(hidden: Ty) -> Vec<Ty> {
    let mut found = Vec::new();
    let mut pending = vec![hidden];
    while let Some(ty) = pending.pop() {
        match ty.kind() {
            _ if !ty.has(Flags::KNOWN_REGION) => {}
            _ if ty.is_region() => found.push(ty),
            Kind::Closure(_) | Kind::AsyncClosure(_) => pending.extend(&ty.args()[..3]),
            Kind::Coroutine(_) => pending.extend(&ty.args()[..2]),
            _ => pending.extend(ty.args()),
        }
    }
    found
}

impl Solution {
    pub fn new(checker: &RegionChecker<'_>) -> Solution {
        let graph_of = |constraints: &mut dyn Iterator<Item = Outlives>| {
            let mut graph = Graph::default();
            for (longer, shorter) in constraints.filter(|(_, shorter)| shorter.has(Flags::KNOWN_REGION)) {
                checker.engine.components(longer, &mut |part| {
                    if part.is_region() {
                        graph.add(part, shorter);
                    }
                });
            }
            graph
        };
        let resolve = |ty| checker.infcx.resolve(ty);
        let required = checker.infcx.outlives().iter().map(|&(longer, shorter)| (resolve(longer), resolve(shorter)));
        let assumed = checker.engine.assumed_outlives(checker.owner);
        let known = graph_of(&mut assumed.iter().copied());
        let mut type_bounds = Vec::new();
        for &(longer, shorter) in &assumed {
            type_bounds.extend(checker.engine.outer_components(longer).into_iter().map(|part| (part, shorter)));
        }
        let mut solution = Solution {
            graph: graph_of(&mut required.into_iter()),
            universals: Universals::new(checker.owner_args.into_iter().filter(|arg| arg.is_region()), known),
            type_bounds,
            below: Vec::new(),
            unbounded: FxHashSet::default(),
        };
        solution.find_upper_bounds();
        solution
    }

    fn find_upper_bounds(&mut self) {
        self.below = self.universals.all.iter().map(|&region| self.graph.below(region)).collect();
    }

    /// The universal lifetimes that must outlive `region`.
    pub fn above(&self, region: Ty) -> Vec<Ty> {
        let all = self.universals.all.iter().zip(&self.below);
        all.filter(|(_, below)| below.contains(&region)).map(|(&universal, _)| universal).collect()
    }

    pub fn lower_bounds(&self, region: Ty) -> Vec<Ty> {
        self.universals.among(&self.graph.below(region))
    }

    /// Each universal lifetime, with all that must outlive it.
    pub fn upper_bounds(&self) -> Vec<(Ty, FxHashSet<Ty>)> {
        let reversed = self.graph.reversed();
        self.universals.all.iter().map(|&universal| (universal, reversed.below(universal))).collect()
    }

    /// The universal lifetime that the constraints alone make `region` equal to.
    fn equal_universal(&self, region: Ty) -> Option<Ty> {
        if !region.is_var() {
            return Some(region);
        }
        let above = self.above(region);
        self.lower_bounds(region).into_iter().rfind(|lower| above.contains(lower))
    }

    /// The first choice that is as long as all of `lower_bounds`, and no longer than one of them.
    fn universals_equal_to(&self, lower_bounds: &[Ty], choices: &[Ty]) -> Option<Ty> {
        choices.iter().copied().find(|&choice| {
            lower_bounds.iter().all(|&lower| self.universals.outlives(choice, lower))
                && lower_bounds.iter().any(|&lower| self.universals.are_equal(lower, choice))
        })
    }

    fn choose(&mut self, defining: &[Defining]) {
        let mut order: Vec<(Ty, &[Ty])> = Vec::new();
        for it in defining {
            let variables: FxHashSet<Ty> = members(it.entry.hidden).into_iter().filter(|it| it.is_var()).collect();
            order.extend(variables.into_iter().map(|member| (member, &it.choices[..])));
        }
        order.sort_by_cached_key(|&(member, _)| self.graph.below(member).len());
        for (member, choices) in order {
            let (above, below) = (self.above(member), self.lower_bounds(member));
            let fits = |&choice: &Ty| {
                above.iter().all(|&upper| self.universals.outlives(upper, choice))
                    && below.iter().all(|&lower| self.universals.outlives(choice, lower))
            };
            if above.is_empty() {
                self.unbounded.insert(member);
            }
            if let Some(least) = self.universals.least(&choices.iter().copied().filter(fits).collect::<Vec<_>>()) {
                self.graph.add(member, least);
            }
        }
    }
}
