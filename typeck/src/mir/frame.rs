//! The frame of a future: what it saves at each await once drops are elaborated, and which of that may share memory.

use opaque_solver::{Kind, Node, Symbol, Ty};
use rustc_index::bit_set::{BitMatrix, DenseBitSet};

use super::elaborate::Elaborated;
use super::{BitSet, Body, Destructors, Point, SavedLocals, StatementKind};

#[derive(PartialEq, Eq)]
pub(crate) struct Frame {
    pub slots: Vec<Slot>,
    pub awaits: Vec<Suspension>,
    /// The slots that need their storage at the same time.
    pub conflicts: BitMatrix<usize, usize>,
    /// The name and place of each capture, and then of each argument of an async closure.
    pub upvars: Vec<(String, Node)>,
    pub is_of_closure: bool,
}

/// A saved local, or a drop flag.
#[derive(PartialEq, Eq)]
pub(crate) struct Slot {
    pub ty: Ty,
    pub name: Option<Symbol>,
    pub origin: Node,
    pub is_drop_flag: bool,
}

#[derive(PartialEq, Eq)]
pub(crate) struct Suspension {
    pub origin: Node,
    pub saved: DenseBitSet<usize>,
    /// Those of `saved` whose values have been moved away.
    pub moved: Vec<usize>,
    /// The slot of the future that is polled.
    pub awaited: Option<usize>,
}

impl Body {
    pub(crate) fn frame(&self, destructors: &mut Destructors<'_>) -> Frame {
        let Elaborated { graph, flags, live_flags } = self.elaborated(destructors);
        let (points, locals): (Vec<Point>, _) = (graph.awaits().collect(), SavedLocals::new(&graph));
        let saved: Vec<BitSet> = points.iter().map(|&point| locals.saved_at(point)).collect();

        let mut slots = Vec::new();
        let slot_of_local = add_slots(&mut slots, locals.candidates().len(), saved.iter(), |bit| {
            let local = locals.candidates()[bit];
            Slot { ty: graph[local].ty, name: graph.name(local), origin: graph[local].origin, is_drop_flag: false }
        });
        let first_flag = slots.len();
        let slot_of_flag = add_slots(&mut slots, flags.len(), points.iter().map(|&it| &live_flags[it]), |flag| Slot {
            ty: Kind::Bool.into(),
            name: None,
            origin: graph[flags[flag]].origin,
            is_drop_flag: true,
        });
        let initialized = self.maybe_initialized_locals(&locals.candidates().iter().map(|it| it.index()).collect());
        let suspension = |(&point, saved): (&Point, &BitSet)| {
            let polled = match graph[point].kind {
                StatementKind::Await(future) => locals.candidates().binary_search(&future).ok(),
                _ => None,
            };
            let flags = live_flags[point].iter().filter_map(|flag| slot_of_flag[flag]);
            let mut held = DenseBitSet::new_empty(slots.len());
            saved.iter().filter_map(|bit| slot_of_local[bit]).chain(flags).for_each(|slot| _ = held.insert(slot));
            let is_moved = |&bit: &usize| {
                let local = locals.candidates()[bit];
                !initialized[point].contains(local.index())
                    || (!locals.is_live(bit, point) && destructors.needs_drop(graph[local].ty))
            };
            let moved = saved.iter().filter(is_moved).filter_map(|bit| slot_of_local[bit]).collect();
            Suspension {
                origin: graph[point].origin,
                saved: held,
                moved,
                awaited: polled.and_then(|bit| slot_of_local[bit]),
            }
        };
        let awaits = points.iter().zip(&saved).map(suspension).collect();

        let mut conflicts = BitMatrix::new(slots.len(), slots.len());
        let mut add_conflict = |a, b| _ = (conflicts.insert(a, b), conflicts.insert(b, a));
        for (bit, others) in storage_conflicts(&graph, &locals).iter().enumerate() {
            let Some(slot) = slot_of_local[bit] else { continue };
            others.iter().filter_map(|other| slot_of_local[other]).for_each(|other| add_conflict(slot, other));
        }
        // A flag needs its storage all along.
        (first_flag..slots.len()).for_each(|flag| (0..=flag).for_each(|other| add_conflict(flag, other)));

        let captures = self.upvars.iter().map(|upvar| (upvar.name.clone(), upvar.origin));
        let name = |input| self.name(input).map_or("_".to_owned(), |name| name.to_string());
        let arguments = self.inputs.iter().skip(1).map(|&input| (name(input), self[input].origin));
        let is_of_closure = self.closure.is_some_and(|ty| matches!(ty.kind(), Kind::AsyncClosure(_)));
        Frame { slots, awaits, conflicts, upvars: captures.chain(arguments).collect(), is_of_closure }
    }
}

/// Gives a slot to each of `count` bits that is in some of `sets`, and tells which.
fn add_slots<'a>(
    slots: &mut Vec<Slot>,
    count: usize,
    sets: impl Iterator<Item = &'a BitSet>,
    slot: impl Fn(usize) -> Slot,
) -> Vec<Option<usize>> {
    let (mut all, mut slot_of) = (BitSet::default(), vec![None; count]);
    sets.for_each(|set| _ = all.union(set));
    for bit in all.iter() {
        slot_of[bit] = Some(slots.len());
        slots.push(slot(bit));
    }
    slot_of
}

/// The pairs of locals that need their storage at the same time, each in the row of at least one of the two.
///
/// A pair that was together at an earlier statement is known, so a statement adds only the rows of what is new there.
fn storage_conflicts(graph: &Body, locals: &SavedLocals<'_>) -> Vec<BitSet> {
    let mut rows = vec![BitSet::default(); locals.candidates().len()];
    let mut required: Vec<Option<BitSet>> = vec![None; graph.statements.len()];
    for &point in &graph.reverse_postorder {
        let here = locals.requiring_storage(point);
        let earlier = graph.predecessors[point.index()].iter().find_map(|it| required[it.index()].as_ref());
        let new = earlier.map_or_else(|| here.clone(), |earlier| here.difference(earlier));
        new.iter().for_each(|bit| _ = rows[bit].union(&here));
        required[point.index()] = Some(here);
    }
    rows
}
