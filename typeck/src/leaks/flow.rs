//! What happens to each local and temporary of a future, in every order that it can, and so which await it outlives.
//!
//! A value is held across an await if it is still there, and is used or dropped afterwards. One that was ever
//! borrowed counts as there until its scope ends, even after a move.

use opaque_solver::Node;
use rustc_hash::FxHashSet;

use crate::body::ExprId;

/// A local or a temporary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub index: usize,
    /// How many scopes are around it.
    pub depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    Assign(Slot),
    /// Any use that leaves the slot as it is, a move out of one field included.
    Read(Slot),
    /// A use of the whole by value. It is a copy if the value is used again.
    Consume(Slot),
    Borrow(Slot),
    /// Dropped in place before a new value is assigned. That borrows it, if it has a destructor.
    Overwrite(Slot),
    /// Ends every scope deeper than this.
    Leave(usize),
    Await(ExprId),
    LoopStart,
}

/// The events that the next one comes after. It is empty in code that never runs.
pub(super) type Frontier = Vec<usize>;

#[derive(Default)]
pub(super) struct Flow {
    events: Vec<Event>,
    successors: Vec<Vec<usize>>,
    /// Where each slot is assigned.
    assignments: Vec<Vec<usize>>,
    origins: Vec<Node>,
    pub frontier: Frontier,
}

impl Flow {
    pub fn start() -> Flow {
        Flow { events: vec![Event::LoopStart], successors: vec![Vec::new()], frontier: vec![0], ..Flow::default() }
    }

    pub fn new_slot(&mut self, depth: usize, origin: Node) -> Slot {
        self.assignments.push(Vec::new());
        self.origins.push(origin);
        Slot { index: self.origins.len() - 1, depth }
    }

    pub fn origin(&self, slot: Slot) -> Node {
        self.origins[slot.index]
    }

    pub fn add(&mut self, event: Event) {
        if self.frontier.is_empty() {
            return;
        }
        let id = self.events.len();
        self.events.push(event);
        self.successors.push(Vec::new());
        if let Event::Assign(slot) | Event::Overwrite(slot) = event {
            self.assignments[slot.index].push(id);
        }
        self.jump_to(&[id]);
        self.frontier.push(id);
    }

    /// Goes on with events that were already added.
    pub fn jump_to(&mut self, targets: &[usize]) {
        for from in self.frontier.drain(..) {
            self.successors[from].extend(targets);
        }
    }

    /// Adds the ways that come from another branch.
    pub fn join(&mut self, other: Frontier) {
        self.frontier.extend(other);
        self.frontier.sort_unstable();
        self.frontier.dedup();
    }

    pub fn has_awaits(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::Await(_)))
    }

    /// The first await that `slot` is held across. `has_destructor` is asked only if it matters.
    pub fn held_across(&self, slot: Slot, mut has_destructor: impl FnMut() -> bool) -> Option<ExprId> {
        let mut seen = FxHashSet::default();
        let mut pending: Vec<(usize, bool)> = self.assignments[slot.index].iter().map(|&id| (id, false)).collect();
        let mut reached = Vec::new();
        while let Some((id, mut is_borrowed)) = pending.pop() {
            match self.events[id] {
                Event::Leave(depth) if depth < slot.depth => continue,
                Event::Consume(it) if it == slot && !is_borrowed && has_destructor() => continue,
                Event::Borrow(it) if it == slot => is_borrowed = true,
                Event::Overwrite(it) if it == slot => is_borrowed = is_borrowed || has_destructor(),
                Event::Await(at) => reached.push((id, at, is_borrowed)),
                _ => {}
            }
            pending.extend(self.successors[id].iter().map(|&next| (next, is_borrowed)).filter(|&it| seen.insert(it)));
        }
        reached.sort_unstable_by_key(|&(id, ..)| id);
        let mut searched = FxHashSet::default();
        let mut is_held =
            |id, is_borrowed| is_borrowed || has_destructor() || self.is_used_after(id, slot, &mut searched);
        reached.into_iter().find(|&(id, _, is_borrowed)| is_held(id, is_borrowed)).map(|(_, at, _)| at)
    }

    /// `searched` holds the events that are known to lead to no use.
    fn is_used_after(&self, start: usize, slot: Slot, searched: &mut FxHashSet<usize>) -> bool {
        let mut pending = vec![start];
        while let Some(id) = pending.pop() {
            match self.events[id] {
                Event::Read(it) | Event::Consume(it) | Event::Borrow(it) if it == slot => return true,
                Event::Assign(it) if it == slot => {}
                Event::Leave(depth) if depth < slot.depth => {}
                _ => pending.extend(self.successors[id].iter().filter(|&&next| searched.insert(next))),
            }
        }
        false
    }
}
