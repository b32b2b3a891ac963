//! The frame of a future: what it saves at each await once drops are elaborated, and which of that may share memory.

use opaque_solver::{Kind, Node, Symbol, Ty};
use rustc_hash::FxHashMap;
use rustc_index::bit_set::{BitMatrix, DenseBitSet};

use super::{Body, Destructors, Point, Points, StatementKind};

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
pub(crate) struct Slot {
    pub ty: Ty,
    pub name: Option<Symbol>,
    pub origin: Node,
}

pub(crate) struct Suspension {
    pub origin: Node,
    pub saved: Vec<usize>,
    /// The slot of the future that is polled.
    pub awaited: Option<usize>,
}

impl Body {
    pub(crate) fn frame(&self, destructors: &mut Destructors<'_>) -> Frame {
        let (graph, flags) = self.elaborated(destructors);
        let points: Vec<Point> = graph.awaits().collect();
        let suspension = |&point: &Point| Suspension { origin: graph[point].origin, saved: Vec::new(), awaited: None };
        let mut awaits: Vec<Suspension> = points.iter().map(suspension).collect();
        let (mut slots, mut storage) = (Vec::new(), Vec::<Option<Points>>::new());
        for local in graph.candidates_for_saving() {
            let (saved_at, needed) = graph.saved_at(local, &points);
            for (point, suspension) in points.iter().zip(&mut awaits).filter(|it| saved_at.contains(it.0)) {
                suspension.saved.push(slots.len());
                if matches!(graph[*point].kind, StatementKind::Await(polled) if polled == local) {
                    suspension.awaited = Some(slots.len());
                }
            }
            if !saved_at.is_empty() {
                slots.push(Slot { ty: graph[local].ty, name: graph.name(local), origin: graph[local].origin });
                storage.push(Some(needed));
            }
        }
        for (place, reads) in flags {
            let is_set = |from: Point, to| self[from].initializes(&place, self[from].unwind == Some(to)).is_some();
            let live = graph.backward(reads, |from, to| !is_set(from, to));
            for (_, suspension) in points.iter().zip(&mut awaits).filter(|it| live.contains(it.0)) {
                suspension.saved.push(slots.len());
            }
            if points.iter().any(|point| live.contains(point)) {
                slots.push(Slot { ty: Kind::Bool.into(), name: None, origin: graph[place.base].origin });
                storage.push(None);
            }
        }
        let captures = self.upvars.iter().map(|upvar| (upvar.name.clone(), upvar.origin));
        let name = |input| self.name(input).map_or("_".to_owned(), |name| name.to_string());
        let arguments = self.inputs.iter().skip(1).map(|&input| (name(input), self[input].origin));
        let is_of_closure = self.closure.is_some_and(|ty| matches!(ty.kind(), Kind::AsyncClosure(_)));
        Frame {
            slots,
            awaits,
            conflicts: conflicts(&storage),
            upvars: captures.chain(arguments).collect(),
            is_of_closure,
        }
    }
}

/// `None` stands for storage that is needed all along.
fn conflicts(storage: &[Option<Points>]) -> BitMatrix<usize, usize> {
    let count = storage.len();
    let mut at_point: FxHashMap<Point, DenseBitSet<usize>> = FxHashMap::default();
    let mut matrix = BitMatrix::new(count, count);
    for (slot, needed) in storage.iter().enumerate() {
        for &point in needed.iter().flatten() {
            at_point.entry(point).or_insert_with(|| DenseBitSet::new_empty(count)).insert(slot);
        }
        for other in (0..count).filter(|_| needed.is_none()) {
            matrix.insert(slot, other);
            matrix.insert(other, slot);
        }
    }
    for together in at_point.values() {
        together.iter().for_each(|slot| _ = matrix.union_row_with(together, slot));
    }
    matrix
}
