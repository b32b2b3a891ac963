//! Drop elaboration: what each drop comes to, given where values have been moved from.
//!
//! A drop of what is surely gone does nothing. One of what may be gone reads a *drop flag*, a `bool` that follows the
//! moves. One of a value that is partly gone becomes a drop of each part. Sizes of futures depend on all three.

use std::collections::BTreeMap;

use opaque_solver::{AdtKind, Kind, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Access, BitSet, Body, Destructors, Local, MovePaths, Place, Point, Points, Role, StatementKind, States};
use crate::place::Projection;

pub(super) struct Elaborated {
    /// The graph without the drops that do nothing.
    pub graph: Body,
    /// For each drop flag, the local that it is about.
    pub flags: Vec<Local>,
    /// The flags that may yet be read before they are set, by their indices in `flags`.
    pub live_flags: States,
}

/// What is left of one drop.
#[derive(Default)]
struct Effect {
    runs_destructor: bool,
    reads_discriminant: bool,
    /// The move paths whose flags it reads.
    flags: Vec<usize>,
}

/// The places that are dropped, and their parts.
struct Dropped<'a> {
    graph: &'a Body,
    paths: MovePaths,
    /// For each path, those right inside it that are moved from or written to, or that lead to one.
    parts: Vec<Vec<usize>>,
}

struct Elaborator<'a, 'e> {
    dropped: &'a Dropped<'a>,
    destructors: &'a mut Destructors<'e>,
    maybe_initialized: States,
    maybe_uninitialized: States,
}

impl Body {
    pub(super) fn elaborated(&self, destructors: &mut Destructors<'_>) -> Elaborated {
        let drops = self.reached_drops();
        let dropped = Dropped::new(self, drops.iter().map(|it| it.1), destructors);
        let dead = dropped.dead_drops(&drops, destructors);
        let mut elaborator = Elaborator::new(&dropped, &dead, destructors);

        let (mut graph, mut reads) = (self.clone(), Vec::new());
        for (point, place) in drops {
            let mut effect = Effect::default();
            match dropped.paths.find(place) {
                _ if dead.contains(&point) => {}
                Some(path) if !place.is_indirect() || self.is_movable(place, elaborator.destructors) => {
                    elaborator.elaborate(point, path, &mut effect);
                }
                _ => effect.runs_destructor = true,
            }
            reads.extend(effect.flags.into_iter().map(|path| (point, path)));
            if !effect.runs_destructor {
                let statement = &mut graph.statements[point.0 as usize];
                statement.kind =
                    if effect.reads_discriminant { StatementKind::Inspect(place.clone()) } else { StatementKind::Nop };
                statement.unwind = None;
            }
        }
        graph.index();
        dropped.with_flags(graph, &reads)
    }

    /// The locals and captures whose destructors run if the future is dropped at an await, in order. With each, whether
    /// that depends on the path taken to the await.
    pub(crate) fn dropped_at(&self, suspension: Point, destructors: &mut Destructors<'_>) -> Vec<(Place, bool)> {
        let cleanup = std::iter::successors(self[suspension].unwind, |&point| self[point].next.first().copied());
        let wholes = cleanup.filter_map(|point| match &self[point].kind {
            StatementKind::Drop { place, .. } => Some(place),
            _ => None,
        });
        let each_capture = |whole: &Place| match self[whole.base].role {
            Role::Environment => {
                let fields = self[whole.base].ty.args().into_iter().enumerate();
                fields.map(|(index, ty)| whole.clone().project(Projection::Field(index), ty)).collect()
            }
            _ => vec![whole.clone()],
        };
        let places = Vec::from_iter(wholes.flat_map(each_capture).filter(|it| destructors.needs_drop(self.ty(it))));
        let drops = self.reached_drops();
        let dropped = Dropped::new(self, drops.iter().map(|it| it.1).chain(&places), destructors);
        let mut elaborator = Elaborator::new(&dropped, &dropped.dead_drops(&drops, destructors), destructors);
        let with_effect = |place: &Place| {
            let mut effect = Effect::default();
            elaborator.elaborate(suspension, dropped.paths.find(place)?, &mut effect);
            effect.runs_destructor.then(|| (place.clone(), !effect.flags.is_empty()))
        };
        places.iter().filter_map(with_effect).collect()
    }

    fn reached_drops(&self) -> Vec<(Point, &Place)> {
        let drop_at = |point: Point| match &self[point].kind {
            StatementKind::Drop { place, .. } if self.is_reached(point) => Some((point, place)),
            _ => None,
        };
        self.points().filter_map(drop_at).collect()
    }

    fn is_reached(&self, point: Point) -> bool {
        !self.predecessors[point.0 as usize].is_empty()
    }

    /// Whether a value can be moved out of the place: it is not behind a reference, nor in what has a destructor.
    pub(crate) fn is_movable(&self, place: &Place, destructors: &Destructors<'_>) -> bool {
        place.projections.iter().enumerate().all(|(steps, step)| {
            let outer = place.type_along(self[place.base].ty, steps);
            match step.0 {
                Projection::Deref => outer.pointee().is_none(),
                Projection::Index => false,
                _ => !matches!(outer.kind(), Kind::Adt(_)) || destructors.drop_impl(outer).is_none(),
            }
        })
    }
}

impl<'a> Dropped<'a> {
    fn new(graph: &'a Body, places: impl Iterator<Item = &'a Place>, destructors: &Destructors<'_>) -> Self {
        let mut places: Vec<Place> = places.cloned().collect();
        let locals: FxHashSet<Local> = places.iter().map(|place| place.base).collect();
        let (mut links, mut seen) = (Vec::new(), FxHashSet::default());
        for point in graph.points() {
            graph[point].kind.accesses(|inner, access| {
                if !matches!(access, Access::Move | Access::Write) || !locals.contains(&inner.base) {
                    return;
                }
                let prefix = |depth| Place { base: inner.base, projections: inner.projections[..depth].to_vec() };
                for depth in 0..inner.projections.len() {
                    let part = prefix(depth + 1);
                    if seen.insert(part.clone()) && graph.is_movable(&part, destructors) {
                        links.push((prefix(depth), part));
                    }
                }
            });
        }
        places.extend(links.iter().map(|link| link.1.clone()));
        let paths = MovePaths::new(places);
        let (mut parts, mut linked) = (vec![Vec::new(); paths.count()], BitSet::default());
        for (outer, part) in links.iter().filter_map(|(outer, part)| paths.find(outer).zip(paths.find(part))) {
            if !linked.contains(part) {
                linked.insert(part);
                parts[outer].push(part);
            }
        }
        Dropped { graph, paths, parts }
    }

    /// The drops that do nothing, and so cannot panic.
    fn dead_drops(&self, drops: &[(Point, &Place)], destructors: &mut Destructors<'_>) -> Points {
        let maybe_initialized = self.states(true, &Points::default());
        let is_dead = |&&(point, place): &&(Point, &Place)| {
            let tracked = self.paths.find(place).filter(|_| self.graph.is_movable(place, destructors));
            !destructors.needs_drop(self.graph.ty(place))
                || tracked.is_some_and(|path| !self.has_any_of(&maybe_initialized[point], path))
        };
        drops.iter().filter(is_dead).map(|it| it.0).collect()
    }

    fn has_any_of(&self, state: &BitSet, path: usize) -> bool {
        state.contains(path) || self.parts[path].iter().any(|&part| self.has_any_of(state, part))
    }

    /// The paths that may have a value at each point, or that may have none. Outside its storage, a local is in neither.
    fn states(&self, is_initialized: bool, dead: &Points) -> States {
        let (graph, paths) = (self.graph, &self.paths);
        let mut entry = BitSet::default();
        for local in graph.all_locals().filter(|&local| !paths.of_local(local).is_empty()) {
            let has_storage_all_along = graph.accessing(local, |_, it| it == Access::StorageLive).next().is_none();
            entry.set(paths.of_local(local), has_storage_all_along && graph.inputs.contains(&local) == is_initialized);
        }
        graph.solve_forward(entry, |point, unwinds, state| match graph[point].kind {
            _ if unwinds && dead.contains(&point) => state.clear(),
            StatementKind::StorageLive(local) if !is_initialized => state.set(paths.of_local(local), true),
            StatementKind::StorageDead(local) => state.set(paths.of_local(local), false),
            StatementKind::Downcast { ref place, variant, holds } => {
                paths.each_ruled_out(place, variant, holds, |gone| state.set(gone, !is_initialized));
            }
            _ => graph[point].initializations(unwinds, |place, has_value| {
                paths.each_within(place, |inside| state.set(inside, has_value == is_initialized));
            }),
        })
    }

    /// Numbers the flags in the order of their first reads. A flag is set wherever its place was, before elaboration.
    fn with_flags(&self, graph: Body, reads: &[(Point, usize)]) -> Elaborated {
        let (mut flags, mut flag_of) = (Vec::new(), BTreeMap::new());
        let mut read_at: FxHashMap<Point, Vec<usize>> = FxHashMap::default();
        for &(point, path) in reads {
            let flag = *flag_of.entry(path).or_insert_with(|| {
                flags.push(self.paths[path].base);
                flags.len() - 1
            });
            read_at.entry(point).or_default().push(flag);
        }
        let set_flags = |point: Point, unwinds, state: &mut BitSet| {
            self.graph[point].initializations(unwinds, |place, _| {
                self.paths.each_within(place, |inside| flag_of.range(inside).for_each(|(_, &flag)| state.remove(flag)));
            });
        };
        let live_flags = graph.solve_backward(set_flags, |point, state| {
            read_at.get(&point).into_iter().flatten().for_each(|&flag| state.insert(flag));
        });
        Elaborated { graph, flags, live_flags }
    }
}

impl<'a, 'e> Elaborator<'a, 'e> {
    fn new(dropped: &'a Dropped<'a>, dead: &Points, destructors: &'a mut Destructors<'e>) -> Self {
        let [maybe_initialized, maybe_uninitialized] = [true, false].map(|it| dropped.states(it, dead));
        Elaborator { dropped, destructors, maybe_initialized, maybe_uninitialized }
    }

    fn elaborate(&mut self, point: Point, path: usize, effect: &mut Effect) {
        let Dropped { graph, paths, parts } = self.dropped;
        if !self.dropped.has_any_of(&self.maybe_initialized[point], path) {
            return;
        }
        if !self.dropped.has_any_of(&self.maybe_uninitialized[point], path) {
            return effect.runs_destructor = true;
        }
        for &part in &parts[path] {
            if self.destructors.needs_drop(graph.ty(&paths[part])) {
                self.elaborate(point, part, effect);
            }
        }
        let steps: FxHashSet<Projection> =
            parts[path].iter().filter_map(|&part| Some(paths[part].projections.last()?.0)).collect();
        let has_rest = steps.is_empty() || self.has_other_destructors(graph.ty(&paths[path]), &steps);
        let is_enum = steps.iter().any(|step| matches!(step, Projection::VariantField { .. }));
        if self.maybe_initialized[point].contains(path) && (has_rest || is_enum) {
            effect.runs_destructor |= has_rest;
            effect.reads_discriminant |= is_enum;
            effect.flags.extend(self.maybe_uninitialized[point].contains(path).then_some(path));
        }
    }

    /// Whether a value has something to drop besides `parts`.
    fn has_other_destructors(&mut self, ty: Ty, parts: &FxHashSet<Projection>) -> bool {
        let fields: Vec<(Projection, Ty)> = match ty.kind() {
            Kind::Tuple => (0..).map(Projection::Field).zip(ty.args()).collect(),
            Kind::Adt(def) if self.destructors.drop_impl(ty).is_none() => {
                let adt = self.destructors.program().adt(def);
                let has_variants = adt.kind == AdtKind::Enum && adt.variants.len() > 1;
                let to = |variant, field| {
                    if has_variants { Projection::VariantField { variant, field } } else { Projection::Field(field) }
                };
                let of_variant = adt.variants.iter().enumerate().flat_map(|(variant, it)| {
                    it.fields.iter().enumerate().map(move |(field, it)| (to(variant, field), it.ty.subst(&ty.args())))
                });
                of_variant.collect()
            }
            _ => return true,
        };
        let mut others = fields.into_iter().filter(|field| !parts.contains(&field.0));
        others.any(|(_, ty)| self.destructors.normalized(ty).is_none_or(|ty| self.destructors.needs_drop(ty)))
    }
}
