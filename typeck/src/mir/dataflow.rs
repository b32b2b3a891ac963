//! Solves a gen/kill problem for many locals or places at once, each of them one bit.
//!
//! A search for each would cost the length of the body times the number of its locals.

use std::ops::Index;

use super::{BitSet, Body, Point};

/// The state on entry to each statement. It is empty where nothing reaches.
pub(crate) struct States(Vec<BitSet>);

impl Body {
    /// What may hold along some path from the start. `transfer` takes a state over a statement, and is told whether
    /// the edge is the one that unwinds.
    pub(crate) fn solve_forward(&self, entry: BitSet, transfer: impl Fn(Point, bool, &mut BitSet)) -> States {
        let mut states = vec![BitSet::default(); self.statements.len()];
        states[0] = entry;
        self.until_fixpoint(self.reverse_postorder.iter(), |point, revisit| {
            for (next, unwinds) in self[point].edges() {
                let mut state = states[point.index()].clone();
                transfer(point, unwinds, &mut state);
                if states[next.index()].union(&state) {
                    revisit(next);
                }
            }
        });
        States(states)
    }

    /// What may yet be used. `kill` removes what a statement defines on one of its edges, and `add_uses` adds what it
    /// uses, once they are joined.
    pub(crate) fn solve_backward(
        &self,
        kill: impl Fn(Point, bool, &mut BitSet),
        add_uses: impl Fn(Point, &mut BitSet),
    ) -> States {
        let mut states = vec![BitSet::default(); self.statements.len()];
        self.until_fixpoint(self.reverse_postorder.iter().rev(), |point, revisit| {
            let mut state = BitSet::default();
            for (next, unwinds) in self[point].edges() {
                let mut after = states[next.index()].clone();
                kill(point, unwinds, &mut after);
                state.union(&after);
            }
            add_uses(point, &mut state);
            if states[point.index()].union(&state) {
                self.predecessors[point.index()].iter().copied().for_each(revisit);
            }
        });
        States(states)
    }

    /// Visits each point, and then those that a visit asks for. Only the back edge of a loop needs another sweep.
    fn until_fixpoint<'a>(
        &self,
        order: impl Iterator<Item = &'a Point> + Clone,
        mut visit: impl FnMut(Point, &mut dyn FnMut(Point)),
    ) {
        let mut is_due = vec![true; self.statements.len()];
        while order.clone().any(|point| is_due[point.index()]) {
            for &point in order.clone() {
                if std::mem::take(&mut is_due[point.index()]) {
                    visit(point, &mut |other| is_due[other.index()] = true);
                }
            }
        }
    }
}

impl Index<Point> for States {
    type Output = BitSet;

    fn index(&self, point: Point) -> &BitSet {
        &self.0[point.index()]
    }
}
