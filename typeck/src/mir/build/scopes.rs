//! Scopes, and what is dropped at each exit from them: at their end, by a jump, and by a panic.
//!
//! The drops that are due at any moment form a list. Lists share their tails, and so do the paths made from them, which
//! keeps the graph small and puts drop flags where rustc has them.

use opaque_solver::Node;
use rustc_hash::FxHashMap;

use super::Builder;
use crate::body::ExprId;
use crate::mir::{Local, Point, Statement, StatementKind};

#[derive(Default)]
pub(super) struct Scopes {
    stack: Vec<Scope>,
    /// All that is due in each scope and those around it, for as many of the outermost as are unchanged since.
    heads: Vec<Option<List>>,
    /// The depth of the scope that ordinary temporaries end with, and of the one that a `let` extends them to.
    pub temporaries: usize,
    pub extended: usize,
    targets: Vec<Target>,
    targets_made: usize,
    lists: Vec<(Due, Option<List>)>,
    interned: FxHashMap<(Due, Option<List>), List>,
    /// Where the path begins that runs a list, for a jump to a target or (`None`) when unwinding.
    paths: FxHashMap<(List, Option<usize>), Option<Point>>,
}

struct Scope {
    origin: Node,
    /// Each with the number of awaits before it.
    due: Vec<(Due, u32)>,
    /// The list that each of `due` heads, for as many as have been asked for.
    lists: Vec<List>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Due {
    local: Local,
    is_value: bool,
    depth: usize,
    origin: Node,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct List(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Return,
    Break(ExprId),
    Continue(ExprId),
    /// Where the nearest condition or pattern goes when it does not hold.
    Otherwise,
}

struct Target {
    label: Label,
    id: usize,
    /// The scopes from this depth on are left.
    depth: usize,
    arrivals: Vec<Point>,
}

impl Due {
    fn statement(self) -> StatementKind {
        match self.is_value {
            true => StatementKind::Drop { place: self.local.into(), is_replace: false },
            false => StatementKind::StorageDead(self.local),
        }
    }
}

impl Builder<'_, '_> {
    /// The depth of the innermost scope.
    pub(super) fn depth(&self) -> usize {
        self.scopes.stack.len() - 1
    }

    pub(super) fn enter_scope(&mut self, origin: impl Into<Node>) {
        self.scopes.stack.push(Scope { origin: origin.into(), due: Vec::new(), lists: Vec::new() });
    }

    pub(super) fn leave_scope(&mut self) {
        self.end_scope(true);
    }

    fn end_scope(&mut self, drops_values: bool) {
        while let Some(scope) = self.scopes.stack.last_mut()
            && let Some((due, awaits_before)) = scope.due.pop()
        {
            scope.lists.truncate(scope.due.len());
            self.scopes.heads.truncate(self.depth());
            self.graph.locals[due.local.0 as usize].spans_await |= self.awaits > awaits_before;
            match due.is_value {
                true if drops_values => self.emit_unwinding(due.statement(), due.origin),
                true => {}
                false => _ = self.emit(due.statement(), due.origin),
            }
        }
        self.pop_scope();
    }

    fn pop_scope(&mut self) -> Option<Scope> {
        let scope = self.scopes.stack.pop();
        self.scopes.heads.truncate(self.scopes.stack.len());
        scope
    }

    /// Runs `lower` in a scope of its own, and ends every scope that it leaves open.
    pub(super) fn in_scope(&mut self, origin: impl Into<Node>, lower: impl FnOnce(&mut Self)) {
        let outside = self.depth();
        self.enter_scope(origin);
        lower(self);
        while self.depth() > outside {
            self.leave_scope();
        }
    }

    /// Runs `lower` as if the innermost scope had been left.
    pub(super) fn outside_innermost_scope(&mut self, lower: impl FnOnce(&mut Self)) {
        let innermost = self.pop_scope();
        lower(self);
        self.scopes.stack.extend(innermost.map(|scope| Scope { lists: Vec::new(), ..scope }));
    }

    /// A scope for operands, all of which `lower` ends by moving away.
    pub(super) fn with_operands(&mut self, origin: impl Into<Node>, lower: impl FnOnce(&mut Self)) {
        self.enter_scope(origin);
        lower(self);
        self.end_scope(false);
    }

    /// A scope that the temporaries inside it end with.
    pub(super) fn with_temporaries(&mut self, origin: impl Into<Node>, lower: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scopes.temporaries, self.scopes.stack.len());
        self.in_scope(origin, lower);
        self.scopes.temporaries = outer;
    }

    pub(super) fn schedule_storage(&mut self, local: Local, depth: usize) {
        self.schedule(local, false, depth);
    }

    pub(super) fn schedule_drop(&mut self, local: Local, depth: usize) {
        if self.source.destructors.needs_drop(self.graph[local].ty) {
            self.schedule(local, true, depth);
        }
    }

    fn schedule(&mut self, local: Local, is_value: bool, depth: usize) {
        let scope = &mut self.scopes.stack[depth];
        scope.due.push((Due { local, is_value, depth, origin: scope.origin }, self.awaits));
        self.scopes.stack[depth + 1..].iter_mut().for_each(|inner| inner.lists.clear());
        self.scopes.heads.truncate(depth);
    }

    /// All that is due now, the latest first.
    pub(super) fn scheduled(&mut self) -> Option<List> {
        let Scopes { stack, heads, lists, interned, .. } = &mut self.scopes;
        let mut list = heads.last().copied().flatten();
        for scope in &mut stack[heads.len()..] {
            list = scope.lists.last().copied().or(list);
            for &(due, _) in &scope.due[scope.lists.len()..] {
                let longer = *interned.entry((due, list)).or_insert_with(|| {
                    lists.push((due, list));
                    List(lists.len() - 1)
                });
                scope.lists.push(longer);
                list = Some(longer);
            }
            heads.push(list);
        }
        list
    }

    /// Where unwinding begins when `list` is due. Only a future, whose frame outlives the panic, ends storage there.
    pub(super) fn cleanup(&mut self, mut list: Option<List>) -> Option<Point> {
        let mut unbuilt = Vec::new();
        while let Some(head) = list.filter(|&head| !self.scopes.paths.contains_key(&(head, None))) {
            unbuilt.push(head);
            list = self.scopes.lists[head.0].1;
        }
        let mut start = list.and_then(|built| self.scopes.paths[&(built, None)]);
        for head in unbuilt.into_iter().rev() {
            let due = self.scopes.lists[head.0].0;
            if due.is_value || self.graph.is_future() {
                let (kind, next) = (due.statement(), start.into_iter().collect());
                start = Some(Point(self.graph.statements.len() as u32));
                self.graph.statements.push(Statement {
                    kind,
                    origin: due.origin,
                    next,
                    unwind: None,
                    is_cleanup: true,
                });
            }
            self.scopes.paths.insert((head, None), start);
        }
        start
    }

    /// Runs `lower`, and gives the points from which it jumped to `label`.
    pub(super) fn jumps_to(&mut self, label: Label, lower: impl FnOnce(&mut Self)) -> Vec<Point> {
        self.scopes.targets_made += 1;
        let (id, depth) = (self.scopes.targets_made, self.scopes.stack.len());
        self.scopes.targets.push(Target { label, id, depth, arrivals: Vec::new() });
        lower(self);
        self.scopes.targets.pop().map(|target| target.arrivals).unwrap_or_default()
    }

    /// Runs `lower`, and goes on both from its end and from its jumps to `label`.
    pub(super) fn with_target(&mut self, label: Label, lower: impl FnOnce(&mut Self)) {
        let arrivals = self.jumps_to(label, lower);
        self.frontier.extend(arrivals);
    }

    pub(super) fn jump(&mut self, label: Label) {
        let Some(index) = self.scopes.targets.iter().rposition(|target| target.label == label) else {
            return self.frontier.clear();
        };
        let Target { id, depth, .. } = self.scopes.targets[index];
        let mut list = self.scheduled();
        while let Some(head) = list.filter(|head| self.scopes.lists[head.0].0.depth >= depth) {
            if let Some(&Some(built)) = self.scopes.paths.get(&(head, Some(id))) {
                return self.go_to(built);
            }
            let (due, rest) = self.scopes.lists[head.0];
            let Some(point) = self.emit(due.statement(), due.origin) else { return };
            if due.is_value {
                self.graph.statements[point.0 as usize].unwind = self.cleanup(rest);
            }
            self.scopes.paths.insert((head, Some(id)), Some(point));
            list = rest;
        }
        self.scopes.targets[index].arrivals.append(&mut self.frontier);
    }

    /// Goes on, and also jumps to `label` after `before_jump`.
    pub(super) fn may_jump(&mut self, label: Label, before_jump: impl FnOnce(&mut Self)) {
        let staying = self.frontier.clone();
        before_jump(self);
        self.jump(label);
        self.frontier = staying;
    }
}
