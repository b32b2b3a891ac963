//! Questions about the paths through a graph, which leave out panics and the exits of `?`.

use opaque_solver::Lang;

use crate::SourceProgram;
use crate::mir::{BitSet, Body, Operand, Point, Role, Rvalue, StatementKind};

pub(super) struct Paths<'a> {
    pub graph: &'a Body,
    pub program: &'a dyn SourceProgram,
}

impl Paths<'_> {
    /// The points from which every path comes to `goal`, without passing one that `is_barred`. A loop around `goal`
    /// is taken to have one more item.
    pub fn bound_for(&self, goal: Point, is_barred: impl Fn(Point) -> bool) -> BitSet {
        let is_end = |&point: &Point| {
            point != goal && (is_barred(point) || matches!(self.graph[point].kind, StatementKind::Return))
        };
        let before = self.leading_to([goal].into_iter(), &[]);
        let runs_out = |&point: &Point| {
            let is_exit = !before.contains(point.index())
                && self.graph.predecessors[point.index()].iter().any(|it| before.contains(it.index()));
            is_exit && self.finds_no_item(point) && self.leading_to([point].into_iter(), &[]).contains(goal.index())
        };
        let avoided = Vec::from_iter(self.graph.points().filter(runs_out).chain([goal]));
        before.difference(&self.leading_to(self.graph.points().filter(is_end), &avoided))
    }

    /// Whether it tests the variant of what a call gave, as `for` and `while let` do.
    fn finds_no_item(&self, point: Point) -> bool {
        matches!(&self.graph[point].kind, StatementKind::Downcast { place, .. }
            if self.graph[place.base].role == Role::Temporary && self.graph.ty(place).def().is_some())
    }

    /// The loop around an await, if it ends only when what the await gave is of another variant than `full`.
    pub fn draining_loop(&self, suspension: Point, full: usize) -> Option<BitSet> {
        let graph = self.graph;
        let StatementKind::Assign(received, Rvalue::Output(_)) = &graph[*graph[suspension].next.first()?].kind else {
            return None;
        };
        let (back, mut inside, mut pending) =
            (self.leading_to([suspension].into_iter(), &[]), BitSet::default(), vec![suspension]);
        let mut exits = Vec::new();
        while let Some(point) = pending.pop() {
            for &next in &graph[point].next {
                if !back.contains(next.index()) {
                    exits.push(next);
                } else if !inside.contains(next.index()) {
                    inside.insert(next.index());
                    pending.push(next);
                }
            }
        }
        let returning =
            self.leading_to(graph.points().filter(|&it| matches!(graph[it].kind, StatementKind::Return)), &[]);
        exits.retain(|exit| returning.contains(exit.index()));
        let is_closed = |&exit: &Point| matches!(&graph[exit].kind, StatementKind::Downcast { place, variant, holds } if place == received && (*variant == full) != *holds);
        (inside.contains(suspension.index()) && !exits.is_empty() && exits.iter().all(is_closed)).then_some(inside)
    }

    /// `ends`, and the points from which a path leads to one of them without passing `avoided`.
    fn leading_to(&self, ends: impl Iterator<Item = Point>, avoided: &[Point]) -> BitSet {
        let (mut found, mut pending) = (BitSet::default(), Vec::from_iter(ends));
        while let Some(point) = pending.pop() {
            let is_followed =
                !avoided.contains(&point) && !self.graph[point].is_cleanup && !self.passes_error_on(point);
            if is_followed && !found.contains(point.index()) {
                found.insert(point.index());
                pending.extend(&self.graph.predecessors[point.index()]);
            }
        }
        found
    }

    fn passes_error_on(&self, point: Point) -> bool {
        let StatementKind::Assign(_, Rvalue::Call(_, operands)) = &self.graph[point].kind else { return false };
        matches!(operands[0], Operand::Item(item, _) if Some(item.def) == self.program.lang_item(Lang::FromResidualMethod))
    }
}
