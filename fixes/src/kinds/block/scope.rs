//! The statements from a guard's `let` to an `.await`, and what becomes of the variables that they declare.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use opaque_solver::{Kind, Mutability, Node};
use opaque_typeck::body::{Expr, ExprId, LocalId, PatId, Statement};
use opaque_typeck::mir::{self, Access, Local, Mir, Place, Rvalue, StatementKind};
use ra_ap_syntax::{AstNode, SyntaxNode, ast};

use crate::context::Body;
use crate::kinds::temporary::may_borrow;
use crate::library::Destructor;

pub(super) struct Scope<'s, 'a, 'db> {
    pub body: &'s Body<'a, 'db>,
    /// All of the block that declares the guard, its tail too.
    pub statements: Vec<SyntaxNode>,
    /// The indices of the first `let` of `ended`, and of the statement with the `.await`.
    pub first: usize,
    pub awaiting: usize,
    pub ended: Vec<LocalId>,
    ranges: Vec<Range<usize>>,
    /// In order, each with the index of its statement.
    declared: Vec<(usize, LocalId)>,
    suspension: ExprId,
    mir: Arc<Mir>,
}

/// Which variables a block gives out, so that they live on. One that borrows from the guard cannot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    AllWithDestructors,
    ThoseThatBorrowNothing,
    OnlyUsed,
}

impl<'s, 'a, 'db> Scope<'s, 'a, 'db> {
    pub fn of(body: &'s Body<'a, 'db>, binding: PatId, suspension: ExprId, others: &[Node]) -> Option<Self> {
        let statements = Vec::from_iter(body.statement_around(binding)?.parent()?.children());
        let ranges = statements.iter().map(|it| body.cx.sources.span(it).range).collect();
        let (ended, declared, mir) = (Vec::new(), Vec::new(), body.cx.engine(body.owner).mir(body.owner));
        let mut scope = Scope { body, statements, first: 0, awaiting: 0, ended, ranges, declared, suspension, mir };
        scope.awaiting = scope.index_of(suspension)?;
        let siblings = declared_beside(body, binding)?.into_iter();
        scope.declared = siblings.filter_map(|pat| Some((scope.index_of(pat)?, body.bound_by(pat)?))).collect();

        let can_end = |&(index, local): &(usize, LocalId)| {
            let is_asked = body.binding(local).is_some_and(|pat| pat == binding || others.contains(&pat.into()));
            // A guard that is never used is there to be held.
            is_asked
                && index < scope.awaiting
                && scope.uses(local).map(|it| it.0).max().is_some_and(|it| it <= scope.awaiting)
        };
        let (indices, ended): (Vec<usize>, Vec<LocalId>) = scope.declared.iter().copied().filter(can_end).unzip();
        (scope.first, scope.ended) = (*indices.first()?, ended);
        scope.ended.contains(&body.bound_by(binding)?).then_some(scope)
    }

    /// The statements that the block may end with. It takes in no item, which would then be out of reach.
    pub fn possible_ends(&self) -> RangeInclusive<usize> {
        let uses = || self.ended.iter().flat_map(|&local| self.uses(local));
        let declarations = self.declared.iter().filter(|it| self.ended.contains(&it.1)).map(|it| it.0);
        let earliest = uses().map(|it| it.0).chain(declarations).max().unwrap_or(self.first).min(self.awaiting - 1);
        let is_dropped =
            |&local: &LocalId| self.uses(local).any(|(index, id)| index < self.awaiting && self.drops_at(index, id));
        let has_item = |&index: &usize| ast::Item::can_cast(self.statements[index].kind());
        let latest = if self.ended.iter().all(is_dropped) { earliest } else { self.awaiting - 1 };
        earliest..=(self.first..=latest).find(has_item).map_or(latest, |item| item - 1)
    }

    pub fn declared_in(&self, statements: RangeInclusive<usize>) -> impl Iterator<Item = LocalId> {
        self.declared.iter().filter(move |it| statements.contains(&it.0)).map(|it| it.1)
    }

    /// What a block that ends with the statement `last` gives out.
    pub fn kept(&self, last: usize, keep: Keep, hoisted: Option<ExprId>) -> Vec<LocalId> {
        let is_held = |local: LocalId| {
            let Some(ty) = self.body.local_ty(local) else { return false };
            let is_wanted =
                keep == Keep::AllWithDestructors || (keep == Keep::ThoseThatBorrowNothing && !may_borrow(ty));
            is_wanted && self.body.destructor(ty) > Destructor::Trivial && self.is_alive_at_await(local)
        };
        let others = self.declared_in(self.first..=last).filter(|local| !self.ended.contains(local));
        others.filter(|&local| self.is_used_after(local, last, hoisted) || is_held(local)).collect()
    }

    pub fn is_used_after(&self, local: LocalId, last: usize, hoisted: Option<ExprId>) -> bool {
        self.uses(local).any(|(index, id)| index > last && hoisted.is_none_or(|it| !self.body.is_within(id, it)))
    }

    /// Whether the statements after `last` need a variable to be `mut`.
    pub fn is_changed_after(&self, local: LocalId, last: usize) -> bool {
        let Some((graph, local)) = self.in_mir(local) else { return false };
        let mir::Role::Variable { is_mut: true, .. } = graph[local].role else { return false };
        let is_own = |place: &Place| place.projections.is_empty() || !matches!(graph[local].ty.kind(), Kind::Ref(_));
        let changes = |place: &Place, access| match access {
            Access::Borrow(kind) => is_own(place) && kind.mutability() == Mutability::Mut,
            other => is_own(place) && other == Access::Write,
        };
        let is_captured =
            |point: &mir::Point| matches!(graph[*point].kind, StatementKind::Assign(_, Rvalue::Closure { .. }));
        let mut points =
            graph.accessing(local, changes).chain(graph[local].mentions.iter().copied().filter(is_captured));
        points.any(|point| self.index_of(graph[point].origin).is_some_and(|index| index > last))
    }

    /// Whether a statement is `drop(guard);`, of a guard that other code uses, so that the block's end can replace it.
    pub fn is_needless_drop(&self, index: usize) -> bool {
        let is_dropped_here = |local| self.uses(local).any(|(at, id)| at == index && self.drops_at(at, id));
        self.ended.iter().any(|&local| is_dropped_here(local) && self.uses(local).count() > 1)
    }

    pub fn is_beside_await(&self, id: ExprId) -> bool {
        self.index_of(id) == Some(self.awaiting)
    }

    /// The uses of the guards in the statement with the `.await`, other than to drop them.
    pub fn reads_beside_await(&self) -> Vec<ExprId> {
        self.uses_beside_await().filter(|&id| self.early_drop(id).is_none()).collect()
    }

    pub fn drops_beside_await(&self) -> impl Iterator<Item = ast::ExprStmt> {
        self.uses_beside_await().filter_map(|id| self.early_drop(id))
    }

    fn uses_beside_await(&self) -> impl Iterator<Item = ExprId> {
        self.ended.iter().flat_map(|&local| self.uses(local)).filter(|it| it.0 == self.awaiting).map(|it| it.1)
    }

    fn early_drop(&self, id: ExprId) -> Option<ast::ExprStmt> {
        self.body.drop_of(id).filter(|_| id.0 < self.suspension.0)
    }

    /// Whether the statement at `index` is itself the `drop(..);` around this use.
    fn drops_at(&self, index: usize, id: ExprId) -> bool {
        self.body.drop_of(id).is_some_and(|it| *it.syntax() == self.statements[index])
    }

    fn is_alive_at_await(&self, local: LocalId) -> bool {
        let Some((graph, local)) = self.in_mir(local) else { return false };
        let initialized = graph.maybe_initialized(local);
        graph.awaits().any(|point| graph[point].origin == self.suspension.into() && initialized.contains(&point))
    }

    fn in_mir(&self, local: LocalId) -> Option<(&mir::Body, Local)> {
        let binding = Node::from(self.body.binding(local)?);
        let find =
            |graph: &mir::Body| graph.all_locals().find(|&it| graph[it].origin == binding && graph.name(it).is_some());
        self.mir.bodies.iter().find_map(|graph| Some((graph, find(graph)?)))
    }

    fn uses(&self, local: LocalId) -> impl Iterator<Item = (usize, ExprId)> {
        self.body.uses(local).filter_map(|id| Some((self.index_of(id)?, id)))
    }

    fn index_of(&self, node: impl Into<Node>) -> Option<usize> {
        let start = self.body.span(node)?.range.start;
        self.ranges.iter().position(|range| range.contains(&start))
    }
}

/// The bindings of all the `let`s in the block that has a `let` with this one. A macro may have written some.
fn declared_beside(body: &Body<'_, '_>, binding: PatId) -> Option<Vec<PatId>> {
    let of_block = |expr: &Expr| {
        let Expr::Block { statements, .. } = expr else { return None };
        let pats =
            statements.iter().filter_map(|it| if let Statement::Let { pat, .. } = *it { Some(pat) } else { None });
        Some(Vec::from_iter(pats.flat_map(|pat| body.bindings_in(pat)))).filter(|all| all.contains(&binding))
    };
    body.body.exprs.iter().find_map(of_block)
}
