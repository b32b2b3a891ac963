//! What is looked up in a graph: predecessors, an order of the statements, and those that name each local.

use smallvec::SmallVec;

use super::{Access, Body, Local, Place, Point};

impl Body {
    /// Works out `predecessors`, `reverse_postorder` and `mentions`, from the statements that can be reached.
    pub fn index(&mut self) {
        self.predecessors = vec![SmallVec::new(); self.statements.len()];
        self.locals.iter_mut().for_each(|local| local.mentions.clear());
        let mut is_reached = vec![false; self.statements.len()];
        let mut postorder = Vec::new();
        // Each with whether its successors are done.
        let mut pending = vec![(Point(0), false)];
        while let Some((point, is_done)) = pending.pop() {
            if is_done {
                postorder.push(point);
            } else if !std::mem::replace(&mut is_reached[point.index()], true) {
                pending.push((point, true));
                pending.extend(self[point].successors().map(|next| (next, false)));
            }
        }
        postorder.reverse();
        self.reverse_postorder = postorder;
        for (point, statement) in self.points().zip(&self.statements).filter(|(it, _)| is_reached[it.0 as usize]) {
            statement.successors().for_each(|next| self.predecessors[next.0 as usize].push(point));
            statement.kind.accesses(|place, _| {
                let mentions = &mut self.locals[place.base.0 as usize].mentions;
                if mentions.last() != Some(&point) {
                    mentions.push(point);
                }
            });
        }
    }

    /// The statements that have such an access to `local`.
    pub fn accessing(&self, local: Local, test: impl Fn(&Place, Access) -> bool) -> impl Iterator<Item = Point> {
        self[local].mentions.iter().copied().filter(move |&point| self[point].kind.has_access(local, &test))
    }
}
