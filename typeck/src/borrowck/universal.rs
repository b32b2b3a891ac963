//! The lifetimes that a graph's caller chooses. Each may be asked to outlive only what it is known to.
//!
//! A closure knows nothing of the lifetimes in its own type, so what it needs of those goes to the graph that makes it.

use opaque_solver::{DefId, Flags, ItemKind, Kind, Mutability, Node, PredicateKind, Region, Site, Ty};

use super::constraints::{Edge, blame};
use super::{BorrowCheck, Checker};
use crate::regions::{Category, Graph, TypedBody, Universals, members};
use crate::{Engine, Escape, EscapeKind, Problem, ProblemKind, mir};

pub(super) fn universals(engine: &Engine<'_>, owner: DefId, graph: &mir::Body, typed: &TypedBody) -> Universals {
    let mut all: Vec<Ty> = engine.program.generics(owner).identity().into_iter().filter(|it| it.is_region()).collect();
    let mut assumed = engine.assumed_outlives(owner);
    if let Some((closure, ..)) = typed.made_by {
        all.extend(members(closure).into_iter().filter(|it| it.is_var()).chain(typed.late_bound.iter().copied()));
        let signature = graph.inputs.iter().chain([&mir::Local::RETURN]).map(|local| typed.locals[local.0 as usize]);
        assumed.extend(engine.implied_outlives(Ty::tuple(signature)));
    }
    let mut known = Graph::default();
    for (ty, shorter) in assumed {
        engine.components(ty, &mut |longer| known.add(longer, shorter));
    }
    Universals::new(all, known)
}

impl Engine<'_> {
    /// Whether all that an item may assume is understood. What is not might say that one lifetime outlives another.
    pub(crate) fn knows_assumptions(&self, item: DefId) -> bool {
        let is_unknown =
            |it: &opaque_solver::Predicate| matches!(it.kind, PredicateKind::Unknown(_)) || it.args.has(Flags::UNKNOWN);
        !self.env(item).clauses().iter().any(is_unknown) && !self.body_signature(item).0.has(Flags::UNKNOWN)
    }
}

impl Checker<'_> {
    /// Whether each call of this very graph chooses the lifetime.
    fn is_local(&self, region: Ty) -> bool {
        if self.typed.made_by.is_some() {
            self.typed.late_bound.contains(&region)
        } else {
            region.has(Flags::REGION_PARAM)
        }
    }

    /// Gives what the graph needs of the lifetimes from outside.
    pub(super) fn check_universals(&self, result: &mut BorrowCheck) -> Vec<Edge> {
        let mut required = Vec::new();
        for &longer in &self.universals.all[1..] {
            let below = self.constraints.below(longer).into_iter().collect();
            let mut unknown =
                self.universals.among(&below).into_iter().filter(|&it| !self.universals.outlives(longer, it));
            if !self.is_local(longer) {
                required.extend(unknown.filter_map(|shorter| self.requirement(longer, shorter)));
            } else if let Some(shorter) = unknown.next().filter(|_| !self.is_left_to_outside(longer)) {
                match self.escape(longer, shorter) {
                    Some(problem) => result.problems.push(problem),
                    None => {
                        let chain = self.constraints.chain(longer, |region| region == shorter).unwrap_or_default();
                        result.left_to_rustc.push(blame(&chain).map_or(Node::Item, |edge| edge.origin));
                    }
                }
            }
        }
        required
    }

    /// A lifetime of the closure that is known to outlive one from outside can leave the rest to that one.
    fn is_left_to_outside(&self, longer: Ty) -> bool {
        let is_below = |&other: &Ty| !self.is_local(other) && self.universals.outlives(longer, other);
        self.typed.made_by.is_some() && self.universals.all.iter().any(is_below)
    }

    fn requirement(&self, longer: Ty, shorter: Ty) -> Option<Edge> {
        let chain = self.constraints.chain(longer, |region| region == shorter)?;
        let in_closure = Some(self.constraints.captures_between(longer, &chain, |region| region == shorter));
        let is_above = |it: &&Ty| !self.is_local(**it) && self.universals.outlives(**it, shorter);
        let outside = match self.universals.all[1..].iter().filter(is_above).collect::<Vec<_>>()[..] {
            _ if !self.is_local(shorter) => shorter,
            [] => Region::Static.into(),
            [&only] => only,
            // Any one of them would do, which no constraint can say.
            _ => return None,
        };
        Some(Edge { longer, shorter: outside, in_closure, ..*blame(&chain)? })
    }

    fn escape(&self, longer: Ty, shorter: Ty) -> Option<Problem> {
        let chain = self.constraints.chain(longer, |region| region == shorter)?;
        let captures = self.constraints.captures_between(longer, &chain, |region| region == shorter);
        let (blamed, culprit) = (blame(&chain)?, captures.last()?.culprit);
        let (source, closure) = (self.source_of(longer), self.typed.made_by.map(|(ty, _, node)| (ty, self.site(node))));
        let is_of_fn_mut = closure.is_some_and(|(ty, _)| mir::environment_access(ty) == Some(Mutability::Mut))
            && self.typed.late_bound.first() == Some(&longer);
        let has_name = source.is_some() || self.source_of(shorter).is_some();
        let kind = match blamed.category {
            _ if self.needs_name(longer, shorter) => EscapeKind::NeedsName,
            _ if self.is_local(shorter) => EscapeKind::TooShort,
            Category::Return if is_of_fn_mut => EscapeKind::OutOfFnMut,
            Category::CallArgument if has_name => EscapeKind::OutOfBody,
            Category::Assignment if has_name && closure.is_some() => EscapeKind::OutOfBody,
            _ => EscapeKind::TooShort,
        };
        let [lifetime, must_outlive] = [longer, shorter].map(|region| Some(region).filter(|it| !it.is_var()));
        let (demand, closure) = (self.demand(blamed), closure.map(|(_, site)| site));
        let escape = Escape { kind, lifetime, must_outlive, source, closure, demand, captures };
        Some(Problem::new(demand.site, culprit, ProblemKind::Escape(escape.into())))
    }

    /// The parameter or capture whose type has the lifetime.
    pub(super) fn source_of(&self, region: Ty) -> Option<(String, Site)> {
        let has_it = |ty: Ty| region != Region::Static.into() && members(ty).contains(&region);
        let captures = self.typed.made_by.and_then(|(closure, ..)| closure.captures()).map(Ty::args);
        let mut upvars = self.graph.upvars.iter().zip(captures.into_iter().flatten());
        if let Some((upvar, _)) = upvars.find(|&(_, ty)| has_it(ty)) {
            return Some((upvar.name.clone(), self.site(upvar.origin)));
        }
        let mut params = self.graph.inputs.iter().skip(self.typed.made_by.iter().len());
        let &input = params.find(|input| has_it(self.typed.locals[input.0 as usize]))?;
        let name = self.graph.name(input).map_or("_".to_owned(), |name| name.to_string());
        Some((name, self.site(self.graph[input].origin)))
    }

    /// Whether one of the two is named, and the other is elided in a parameter whose type is the user's to change.
    fn needs_name(&self, a: Ty, b: Ty) -> bool {
        let program = self.engine.program;
        let is_elided = |region: Ty| match region.kind() {
            Kind::Region(Region::Param(param)) => Some(param.name.as_str() == "'_"),
            _ => None,
        };
        let elided = match (is_elided(a), is_elided(b)) {
            (Some(true), Some(false)) => a,
            (Some(false), Some(true)) => b,
            _ => return false,
        };
        let container = program.item(self.owner).parent.filter(|&it| program.item(it).kind == ItemKind::Impl);
        container.is_none_or(|it| program.impl_header(it).trait_def.is_none())
            && self.source_of(elided).is_some_and(|(name, _)| name != "self")
    }
}
