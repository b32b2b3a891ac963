//! Drop elaboration: what each drop comes to, given where values have been moved from.
//!
//! A drop of what is surely gone does nothing. One of what may be gone reads a *drop flag*, a `bool` that follows the
//! moves. One of a value that is partly gone becomes a drop of each part. Sizes of futures depend on all three.

use opaque_solver::{AdtKind, Kind, Ty};
use rustc_hash::FxHashMap;

use super::{Access, Body, Destructors, Local, Place, Point, Points, StatementKind};
use crate::place::Projection;

/// The place whose flag it is, and the statements that read the flag.
pub(super) type Flag = (Place, Vec<Point>);

/// Where a place may hold a value, and where it may not, on entry to a statement.
struct State {
    maybe_initialized: Points,
    maybe_uninitialized: Points,
}

/// What is left of one drop.
#[derive(Default)]
struct Effect {
    runs_destructor: bool,
    reads_discriminant: bool,
    flags: Vec<Place>,
}

struct Elaborator<'a, 'e> {
    graph: &'a Body,
    destructors: &'a mut Destructors<'e>,
    /// The drops that do nothing, and so cannot panic.
    dead: Points,
    states: FxHashMap<Place, State>,
}

impl Body {
    /// The graph as it is for the locals that span an await, with their flags.
    pub(super) fn elaborated(&self, destructors: &mut Destructors<'_>) -> (Body, Vec<Flag>) {
        let drop_at = |point: Point| match &self[point].kind {
            StatementKind::Drop { place, .. } if self.is_reached(point) => Some((point, place)),
            _ => None,
        };
        let drops: Vec<(Point, &Place)> = self.points().filter_map(drop_at).collect();
        let mut elaborator =
            Elaborator { graph: self, destructors, dead: Points::default(), states: FxHashMap::default() };
        let dead = drops.iter().filter(|&&(point, place)| elaborator.is_dead(point, place)).map(|it| it.0).collect();
        (elaborator.dead, elaborator.states) = (dead, FxHashMap::default());

        let (mut graph, mut flags) = (self.clone(), Vec::<Flag>::new());
        for (point, place) in drops {
            let mut effect = Effect::default();
            match place.is_indirect() && !self.is_movable(place, elaborator.destructors) {
                _ if elaborator.dead.contains(&point) => {}
                true => effect.runs_destructor = true,
                false => elaborator.elaborate(point, place, &mut effect),
            }
            for flagged in effect.flags {
                match flags.iter_mut().find(|flag| flag.0 == flagged) {
                    Some(flag) => flag.1.push(point),
                    None => flags.push((flagged, vec![point])),
                }
            }
            if !effect.runs_destructor {
                let statement = &mut graph.statements[point.0 as usize];
                statement.kind =
                    if effect.reads_discriminant { StatementKind::Inspect(place.clone()) } else { StatementKind::Nop };
                statement.unwind = None;
            }
        }
        graph.index();
        (graph, flags)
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

    /// Whether the statement at `point` leaves `place` with a value or without, if it decides that.
    fn decides(&self, point: Point, place: &Place, unwinds: bool) -> Option<bool> {
        let StatementKind::Downcast { place: matched, variant, holds } = &self[point].kind else {
            return self[point].initializes(place, unwinds);
        };
        let step = place.projections.get(matched.projections.len()).filter(|_| matched.is_prefix_of(place))?;
        matches!(step.0, Projection::VariantField { variant: own, .. } if (own == *variant) != *holds).then_some(false)
    }
}

impl Elaborator<'_, '_> {
    fn is_dead(&mut self, point: Point, place: &Place) -> bool {
        let is_tracked = self.graph.is_movable(place, self.destructors);
        !self.destructors.needs_drop(self.graph.ty(place)) || (is_tracked && !self.deep_state(point, place).0)
    }

    fn elaborate(&mut self, point: Point, place: &Place, effect: &mut Effect) {
        let (parts, ty) = (self.parts(place), self.graph.ty(place));
        match self.deep_state(point, place) {
            (false, _) => return,
            (true, false) => return effect.runs_destructor = true,
            (true, true) => {}
        }
        for part in &parts {
            if self.destructors.needs_drop(self.graph.ty(part)) {
                self.elaborate(point, part, effect);
            }
        }
        let has_rest = parts.is_empty() || self.has_other_destructors(ty, &parts);
        let is_enum =
            parts.iter().any(|it| matches!(it.projections.last(), Some((Projection::VariantField { .. }, _))));
        let (maybe_there, maybe_gone) = self.state(point, place);
        if maybe_there && (has_rest || is_enum) {
            effect.runs_destructor |= has_rest;
            effect.reads_discriminant |= is_enum;
            effect.flags.extend(maybe_gone.then(|| place.clone()));
        }
    }

    /// Whether a value has something to drop besides `parts`.
    fn has_other_destructors(&mut self, ty: Ty, parts: &[Place]) -> bool {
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
        let is_part =
            |step: Projection| parts.iter().any(|part| part.projections.last().is_some_and(|it| it.0 == step));
        let mut others = fields.into_iter().filter(|field| !is_part(field.0));
        others.any(|(_, ty)| self.destructors.normalized(ty).is_none_or(|ty| self.destructors.needs_drop(ty)))
    }

    /// The places right inside `place` that are moved from or written to, or that lead to one.
    fn parts(&self, place: &Place) -> Vec<Place> {
        let (depth, mut parts) = (place.projections.len(), Vec::new());
        for &point in &self.graph[place.base].mentions {
            self.graph[point].kind.accesses(|inner, access| {
                if matches!(access, Access::Move | Access::Write)
                    && inner.projections.len() > depth
                    && place.is_prefix_of(inner)
                {
                    let part = Place { base: place.base, projections: inner.projections[..=depth].to_vec() };
                    if !parts.contains(&part) && self.graph.is_movable(&part, self.destructors) {
                        parts.push(part);
                    }
                }
            });
        }
        parts
    }

    /// Whether any of the place may be there, and whether any of it may be gone.
    fn deep_state(&mut self, point: Point, place: &Place) -> (bool, bool) {
        let own = self.state(point, place);
        self.parts(place).iter().fold(own, |all, part| {
            let inner = self.deep_state(point, part);
            (all.0 | inner.0, all.1 | inner.1)
        })
    }

    fn state(&mut self, point: Point, place: &Place) -> (bool, bool) {
        if !self.states.contains_key(place) {
            let [maybe_initialized, maybe_uninitialized] = [true, false].map(|wanted| self.reached_in(place, wanted));
            self.states.insert(place.clone(), State { maybe_initialized, maybe_uninitialized });
        }
        let state = &self.states[place];
        (state.maybe_initialized.contains(&point), state.maybe_uninitialized.contains(&point))
    }

    /// The points that are reached with a value in `place`, or without. Outside a local's storage nothing is asked.
    fn reached_in(&self, place: &Place, is_initialized: bool) -> Points {
        let graph = self.graph;
        let edges = |point: Point| {
            let unwind = graph[point].unwind.filter(|_| !self.dead.contains(&point));
            graph[point].next.iter().map(|&next| (next, false)).chain(unwind.map(|next| (next, true)))
        };
        let is_start =
            |local: Local, point: Point| graph[point].kind.has_access(local, |_, it| it == Access::StorageLive);
        let mut pending: Vec<Point> = Vec::new();
        // A downcast comes right after the statement that inspects the place.
        let downcasts = graph[place.base].mentions.iter().flat_map(|&point| graph[point].next.iter().copied());
        let is_end = |point: &Point| graph[*point].kind.has_access(place.base, |_, it| it == Access::StorageDead);
        for point in graph[place.base].mentions.iter().copied().chain(downcasts).filter(|it| !is_end(it)) {
            let decided =
                |unwinds| if is_start(place.base, point) { Some(false) } else { graph.decides(point, place, unwinds) };
            pending.extend(edges(point).filter(|edge| decided(edge.1) == Some(is_initialized)).map(|edge| edge.0));
        }
        let has_storage_all_along = !graph[place.base].mentions.iter().any(|&it| is_start(place.base, it));
        let is_so_at_entry = has_storage_all_along && graph.inputs.contains(&place.base) == is_initialized;
        pending.extend(is_so_at_entry.then_some(Point(0)));
        let mut reached = Points::default();
        while let Some(point) = pending.pop() {
            if reached.insert(point) && !graph[point].kind.has_access(place.base, |_, it| it == Access::StorageDead) {
                pending.extend(
                    edges(point).filter(|edge| graph.decides(point, place, edge.1).is_none()).map(|edge| edge.0),
                );
            }
        }
        reached
    }
}
