//! Which locals a future saves at each await. That decides its auto traits and its size.
//!
//! A local is saved if it still needs its storage, and is used or dropped afterwards. One that was borrowed counts as
//! both until its scope ends, even after a move: a pointer to it may be about.

use super::liveness::is_definition;
use super::{Access, BitSet, Body, Local, Place, Point, Role, States};

/// Each set is of indices into [`Self::candidates`].
pub(crate) struct SavedLocals<'a> {
    locals: Candidates<'a>,
    /// Since their storage began.
    maybe_borrowed: States,
    /// Written to, and not moved away since.
    maybe_written: States,
    live: States,
}

/// The locals that may be saved. What the future captures is there all along, and is not among them.
struct Candidates<'a> {
    graph: &'a Body,
    all: Vec<Local>,
    bits: Vec<Option<usize>>,
}

fn takes_address(place: &Place, access: Access) -> bool {
    matches!(access, Access::Borrow(_) | Access::Drop { .. }) && !place.is_indirect()
}

fn ends_value(place: &Place, access: Access) -> bool {
    matches!(access, Access::Move | Access::MaybeMove | Access::StorageDead) && place.projections.is_empty()
}

fn is_write(_: &Place, access: Access) -> bool {
    access == Access::Write
}

fn ends_storage(_: &Place, access: Access) -> bool {
    access == Access::StorageDead
}

impl<'a> SavedLocals<'a> {
    pub fn new(graph: &'a Body) -> Self {
        let locals = Candidates::new(graph);
        let maybe_borrowed = graph.solve_forward(BitSet::default(), |point, _, state| {
            locals.set(state, point, takes_address, true);
            locals.set(state, point, ends_storage, false);
        });
        let inputs = graph.inputs.iter().filter_map(|input| locals.bits[input.index()]).collect();
        let maybe_written = graph.solve_forward(inputs, |point, unwinds, state| {
            locals.set(state, point, ends_value, false);
            if graph[point].may_diverge() {
                state.clear();
            }
            if !unwinds {
                locals.set(state, point, is_write, true);
            }
        });
        let live = graph.solve_backward(
            |point, unwinds, state| locals.set(state, point, |it, access| !unwinds && is_definition(it, access), false),
            |point, state| locals.set(state, point, |it, access| !is_definition(it, access), true),
        );
        SavedLocals { locals, maybe_borrowed, maybe_written, live }
    }

    pub fn candidates(&self) -> &[Local] {
        &self.locals.all
    }

    pub fn saved_at(&self, point: Point) -> BitSet {
        let mut saved = self.maybe_written[point].clone();
        saved.intersect(&self.live[point]);
        saved.union(&self.maybe_borrowed[point]);
        self.locals.set(&mut saved, point, takes_address, true);
        saved
    }

    /// Whether a candidate may yet be used or dropped.
    pub fn is_live(&self, bit: usize, point: Point) -> bool {
        self.live[point].contains(bit)
    }

    /// The locals that need their storage during a statement.
    pub fn requiring_storage(&self, point: Point) -> BitSet {
        let mut required = self.maybe_written[point].clone();
        required.union(&self.maybe_borrowed[point]);
        self.locals.set(&mut required, point, |it, access| is_write(it, access) || takes_address(it, access), true);
        self.locals.set(&mut required, point, ends_storage, false);
        required
    }
}

impl<'a> Candidates<'a> {
    fn new(graph: &'a Body) -> Self {
        let is_in_frame = |role| !matches!(role, Role::Environment | Role::Promoted);
        let all: Vec<Local> =
            graph.all_locals().filter(|&it| graph[it].spans_await && is_in_frame(graph[it].role)).collect();
        let mut bits = vec![None; graph.locals.len()];
        all.iter().enumerate().for_each(|(bit, local)| bits[local.index()] = Some(bit));
        Candidates { graph, all, bits }
    }

    /// Sets the bit of each local to which the statement has such an access.
    fn set(&self, state: &mut BitSet, point: Point, test: impl Fn(&Place, Access) -> bool, value: bool) {
        self.graph[point].kind.accesses(|place, access| {
            if let Some(bit) = self.bits[place.base.index()].filter(|_| test(place, access)) {
                state.set(bit..bit + 1, value);
            }
        });
    }
}
