//! The outlives constraints of one graph, the chains that they form, and which link of a chain is to blame.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use opaque_solver::{Flags, Node, Region, Ty};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lifetime_captures::LifetimeCaptures;
use crate::mir::{BitSet, Point};
use crate::regions::{Category, TypedBody, Universals};
use crate::{Engine, LifetimeCapture};

#[derive(Clone)]
pub(super) struct Edge {
    pub longer: Ty,
    pub shorter: Ty,
    pub origin: Node,
    pub category: Category,
    /// Where Polonius has it hold. `None` is everywhere.
    pub point: Option<Point>,
    /// For what a closure needs of the graph that makes it, what captures a lifetime on the chain inside the closure.
    pub in_closure: Option<Vec<LifetimeCapture>>,
}

pub(super) struct Constraints {
    /// By the longer lifetime.
    edges: FxHashMap<Ty, Vec<Edge>>,
    captures: LifetimeCaptures,
    /// A chain ends at one of these.
    universal: FxHashSet<Ty>,
}

pub(super) type Chain<'a> = Vec<&'a Edge>;

impl Constraints {
    pub fn new(
        engine: &Engine<'_>,
        typed: &TypedBody,
        required: Vec<Edge>,
        captures: LifetimeCaptures,
        all: &Universals,
    ) -> Self {
        let mut edges: FxHashMap<Ty, Vec<Edge>> = FxHashMap::default();
        for &((ty, shorter), cause) in typed.outlives.iter().filter(|it| it.0.1.has(Flags::KNOWN_REGION)) {
            let (origin, category) = (cause.origin, cause.category);
            let point = cause.point.filter(|_| !matches!(category, Category::TypeAnnotation | Category::OpaqueType));
            engine.components(ty, &mut |longer| {
                if longer.is_region() && longer != shorter {
                    let edge = Edge { longer, shorter, origin, category, point, in_closure: None };
                    edges.entry(longer).or_default().push(edge);
                }
            });
        }
        required.into_iter().for_each(|edge| edges.entry(edge.longer).or_default().push(edge));
        Constraints { edges, captures, universal: all.all.iter().copied().collect() }
    }

    pub fn is_universal(&self, region: Ty) -> bool {
        self.universal.contains(&region)
    }

    pub fn all_edges(&self) -> impl Iterator<Item = &Edge> {
        self.edges.values().flatten()
    }

    fn edges_from(&self, region: Ty, start: Ty) -> impl Iterator<Item = &Edge> {
        self.edges.get(&region).filter(|_| region == start || !self.is_universal(region)).into_iter().flatten()
    }

    /// All that `start` must outlive, itself first and the nearest next.
    pub fn below(&self, start: Ty) -> Vec<Ty> {
        let (mut found, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        for next in 0.. {
            let Some(&region) = found.get(next) else { break };
            found.extend(self.edges_from(region, start).map(|edge| edge.shorter).filter(|&it| seen.insert(it)));
        }
        found
    }

    /// Passes bits from each of `starts` to all that it must outlive. The lifetimes of a cycle get theirs together.
    pub fn propagate(&self, starts: impl Iterator<Item = (Ty, BitSet)>) -> Vec<(Ty, BitSet)> {
        let (mut graph, mut nodes) = (DiGraph::<(Ty, BitSet), ()>::new(), FxHashMap::default());
        let mut node = |graph: &mut DiGraph<_, _>, region: Ty| -> NodeIndex {
            *nodes.entry(region).or_insert_with(|| graph.add_node((region, BitSet::default())))
        };
        for (region, bits) in starts {
            let start = node(&mut graph, region);
            graph[start].1.union(&bits);
        }
        for longer in (0..).map(NodeIndex::new) {
            let Some(&(region, _)) = graph.node_weight(longer) else { break };
            for edge in self.edges.get(&region).filter(|_| !self.is_universal(region)).into_iter().flatten() {
                let shorter = node(&mut graph, edge.shorter);
                graph.add_edge(longer, shorter, ());
            }
        }
        for cycle in kosaraju_scc(&graph).into_iter().rev() {
            let mut bits = BitSet::default();
            cycle.iter().for_each(|&member| _ = bits.union(&graph[member].1));
            let shorter = cycle.iter().flat_map(|&member| graph.neighbors(member));
            shorter.collect::<Vec<_>>().into_iter().for_each(|reached| _ = graph[reached].1.union(&bits));
        }
        graph.into_nodes_edges().0.into_iter().map(|node| node.weight).collect()
    }

    /// The lifetimes from which a chain leads to one of `ends`, those included.
    fn above(&self, ends: impl Iterator<Item = Ty>) -> FxHashSet<Ty> {
        let mut longer: FxHashMap<Ty, Vec<Ty>> = FxHashMap::default();
        for edge in self.edges.values().flatten().filter(|edge| !self.is_universal(edge.longer)) {
            longer.entry(edge.shorter).or_default().push(edge.longer);
        }
        let mut found: FxHashSet<Ty> = ends.collect();
        let mut pending: Vec<Ty> = found.iter().copied().collect();
        while let Some(region) = pending.pop() {
            pending.extend(longer.get(&region).into_iter().flatten().filter(|&&it| found.insert(it)));
        }
        found
    }

    pub fn outliving_the_body(&self) -> FxHashSet<Ty> {
        self.above(self.universal.iter().copied())
    }

    fn is_captured(&self, edge: &Edge) -> bool {
        self.captures.contains_key(&edge.shorter) || edge.in_closure.as_ref().is_some_and(|inner| !inner.is_empty())
    }

    /// A shortest chain to a lifetime for which `is_end` holds. That a hidden type is named counts only as a last resort.
    pub fn chain(&self, start: Ty, is_end: impl Fn(Ty) -> bool) -> Option<Chain<'_>> {
        self.search(start, &is_end, false, false).or_else(|| self.search(start, &is_end, false, true))
    }

    /// What captures the lifetimes on `shortest`, or else on any other chain to such an end.
    pub fn captures_between(&self, start: Ty, shortest: &[&Edge], is_end: impl Fn(Ty) -> bool) -> Vec<LifetimeCapture> {
        let found = self.captures_on(start, shortest);
        if found.is_empty() {
            self.captures_on(start, &self.search(start, &is_end, true, true).unwrap_or_default())
        } else {
            found
        }
    }

    fn captures_on(&self, start: Ty, chain: &[&Edge]) -> Vec<LifetimeCapture> {
        let at = |region: Ty| self.captures.get(&region).into_iter().flatten();
        let along = chain.iter().flat_map(|edge| edge.in_closure.iter().flatten().chain(at(edge.shorter)));
        let mut seen = FxHashSet::default();
        at(start).chain(along).filter(|it| seen.insert((it.culprit, it.param))).copied().collect()
    }

    fn search(&self, start: Ty, is_end: &dyn Fn(Ty) -> bool, needs_capture: bool, names: bool) -> Option<Chain<'_>> {
        // A state is a lifetime, and whether the chain to it may end.
        let first = (start, !needs_capture);
        let mut came_by: FxHashMap<(Ty, bool), Option<(&Edge, bool)>> = FxHashMap::from_iter([(first, None)]);
        let mut pending = VecDeque::from([first]);
        while let Some((region, may_end)) = pending.pop_front() {
            if may_end && is_end(region) {
                let back = |&(edge, before): &(&Edge, bool)| came_by[&(edge.longer, before)];
                let mut chain: Chain<'_> =
                    std::iter::successors(came_by[&(region, true)], back).map(|it| it.0).collect();
                chain.reverse();
                return Some(chain);
            }
            for edge in self.edges_from(region, start).filter(|edge| names || edge.category != Category::OpaqueType) {
                let next = (edge.shorter, may_end || self.is_captured(edge));
                if let Entry::Vacant(entry) = came_by.entry(next)
                    && edge.shorter != start
                {
                    entry.insert(Some((edge, may_end)));
                    pending.push_back(next);
                }
            }
        }
        None
    }
}

/// The link that a reader would look at first: of the most telling ones, the nearest to the end.
pub(super) fn blame<'a>(chain: &[&'a Edge]) -> Option<&'a Edge> {
    let is_annotated =
        chain.iter().any(|it| matches!(it.category, Category::TypeAnnotation | Category::GenericArgument));
    let ends_in_static = chain.last()?.shorter == Region::Static.into();
    let dullness = |edge: &Edge| match edge.category {
        Category::Return => 0,
        // Nothing else says `'static`, so it is the default bound of a `dyn` type.
        Category::Cast
            if ends_in_static && !is_annotated && chain.iter().all(|it| it.category != Category::Predicate) =>
        {
            1
        }
        Category::Cast | Category::CallArgument | Category::Assignment => 2,
        Category::TypeAnnotation | Category::ClosureUpvar => 2,
        Category::GenericArgument => 3,
        Category::Predicate | Category::OpaqueType => 4,
        Category::Boring => 5,
    };
    let (index, &best) = chain.iter().enumerate().rev().min_by_key(|(_, edge)| dullness(edge))?;
    let naming = chain[index..].iter().find(|edge| edge.category == Category::OpaqueType);
    Some(naming.filter(|_| best.category == Category::Return).map_or(best, |naming| naming))
}
