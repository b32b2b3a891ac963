//! From a move or a change that a place does not allow to its error, if that is ours to tell.

use opaque_solver::{Flags, Kind, Mutability, Node, Site, Ty};
use rustc_hash::FxHashSet;

use super::violation::{Rule, Violation};
use super::{BorrowCheck, Checker, initialization, mutability};
use crate::body::Expr;
use crate::mir::{self, Destructors, Place, Point, Projection, Role};
use crate::{Culprit, Mover, Owner, PlaceError, PlaceFault, Problem, ProblemKind};

impl Checker<'_> {
    pub(super) fn check_places(&self, destructors: &Destructors<'_>, result: &mut BorrowCheck) {
        let mut violations = initialization::violations(self.graph, destructors);
        violations.extend(mutability::violations(self.graph));
        violations.sort_by_key(|it| it.point);
        let mut reported = FxHashSet::default();
        for violation in violations {
            // As in rustc, one move is one error, and so is one variable that lacks its `mut`.
            let is_repeated = matches!(violation.rule, Rule::Moved { .. } | Rule::Uninitialized)
                || violation.rule == Rule::Immutable { is_write: false, is_shared: false };
            let at = (!is_repeated).then_some(self.graph[violation.point].origin);
            if reported.insert((violation.place.clone(), violation.rule, at)) {
                match self.place_error(&violation, destructors) {
                    Some(problem) => result.problems.push(problem),
                    None => result.left_to_rustc.push(self.graph[violation.point].origin),
                }
            }
        }
    }

    fn place_error(&self, violation: &Violation, destructors: &Destructors<'_>) -> Option<Problem> {
        let &Violation { point, ref place, rule } = violation;
        let (ty, user) = (self.graph.ty(place), self.mover(point));
        let fault = match rule {
            Rule::Moved { at } => {
                PlaceFault::Moved { at: self.site(self.graph[at].origin), by: self.mover(at), is_in_loop: at >= point }
            }
            Rule::Uninitialized => PlaceFault::Uninitialized,
            Rule::Unmovable if self.is_behind_a_list(place) => PlaceFault::Unmovable(Owner::Array),
            Rule::Unmovable => PlaceFault::Unmovable(self.owner_of(place, destructors)),
            Rule::Reassigned => PlaceFault::Reassigned,
            Rule::Immutable { is_write, is_shared } => {
                let shared_by = is_shared.then(|| self.owner_of(place, destructors));
                // An async closure lends its captures to its future, and that borrow is the error.
                let lends = matches!(shared_by, Some(Owner::Closure { .. }))
                    && matches!(self.graph.closure.map(Ty::kind), Some(Kind::AsyncClosure(_)));
                PlaceFault::Immutable { is_write: is_write && !lends, shared_by }
            }
        };
        let mover = if let PlaceFault::Moved { by, .. } = fault { by } else { Mover::Other };
        let of_type = self.engine.culprit_in(ty).or_else(|| self.engine.named_culprit_in(ty, self.owner));
        let of_code = [mover, user].into_iter().find_map(|it| self.as_culprit(it));
        let culprit = of_code.filter(|_| ![mover, user].iter().any(|it| matches!(it, Mover::Await(_))));
        let culprit = culprit.or(of_type).or(of_code).or_else(|| self.capturing_culprit(place))?;
        let declared = match self.graph.upvar(place) {
            Some((upvar, _)) => upvar.origin,
            None => self.graph[place.base].origin,
        };
        let error = PlaceError { fault, place: self.spelled(place), ty, declared: self.site(declared), user };
        Some(Problem::new(self.site(self.graph[point].origin), culprit, ProblemKind::Place(error.into())))
    }

    /// What takes the value or the borrow that a statement makes.
    fn mover(&self, point: Point) -> Mover {
        let origin = self.graph[point].origin;
        if let Some(closure) = self.makes_closure(point).then_some(origin).or_else(|| self.capturing_closure(point)) {
            return Mover::Closure(self.site(closure));
        }
        let awaits_it = |expr: &Expr| matches!(*expr, Expr::Await(operand) if origin == operand.into());
        let position = self.engine.body(self.owner).and_then(|body| body.exprs.iter().position(awaits_it));
        position.map_or(Mover::Other, |index| Mover::Await(self.site(Node::Expr(index as u32))))
    }

    fn as_culprit(&self, mover: Mover) -> Option<Culprit> {
        match mover {
            Mover::Await(site) => Some(Culprit::Async(site)),
            Mover::Closure(site) => self.closure_as_culprit(site),
            Mover::Other => None,
        }
    }

    /// The closure that is being checked, if the place is among its captures.
    fn capturing_culprit(&self, place: &Place) -> Option<Culprit> {
        self.closure_as_culprit(self.own_closure().filter(|_| self.graph[place.base].role == Role::Environment)?)
    }

    /// An async block or async closure, or a closure that an opaque hides.
    fn closure_as_culprit(&self, closure: Site) -> Option<Culprit> {
        let first = self.engine.first_pass(self.owner)?;
        let ty = *first.checked.types.get(&closure.node)?;
        let hides_it =
            |hidden: Ty| hidden.find(Flags::CLOSURE, |part| (part.kind() == Kind::Closure(closure)).then_some(()));
        let opaque = || first.definitions.iter().find(|it| hides_it(it.hidden).is_some()).map(|it| it.opaque.into());
        self.engine.culprit_of(ty).or_else(opaque).or_else(|| self.engine.culprit_in(ty.closure_output()?))
    }

    fn own_closure(&self) -> Option<Site> {
        self.typed.made_by.map(|(_, _, node)| self.site(node))
    }

    /// Whether the first reference on the way to a place points to an array or a slice.
    fn is_behind_a_list(&self, place: &Place) -> bool {
        let captured = self.graph.upvar(place).map_or(0, |(_, steps)| steps);
        let pointee = |step| place.type_along(self.graph[place.base].ty, step).pointee();
        let first = (captured..place.projections.len()).find_map(pointee);
        first.is_some_and(|(ty, _)| matches!(ty.kind(), Kind::Array | Kind::Slice))
    }

    /// What keeps a place from being moved or changed: the last such step on the way to it.
    fn owner_of(&self, place: &Place, destructors: &Destructors<'_>) -> Owner {
        let captured = self.graph.upvar(place).map_or(0, |(_, steps)| steps);
        let access = self.graph.closure.and_then(mir::environment_access);
        let owner_at = |step: usize| {
            let outer = place.type_along(self.graph[place.base].ty, step);
            match place.projections[step].0 {
                Projection::Deref if outer.pointee().is_none() => None,
                Projection::Deref => Some(match (self.own_closure().filter(|_| step < captured), access) {
                    (Some(site), Some(access)) => Owner::Closure { site, is_fn_mut: access == Mutability::Mut },
                    _ => Owner::Reference,
                }),
                Projection::Index => Some(Owner::Array),
                _ => destructors.drop_impl(outer).map(|_| Owner::Destructor),
            }
        };
        let owners = Vec::from_iter((0..place.projections.len()).filter_map(owner_at));
        let pointer = owners.iter().rfind(|it| matches!(it, Owner::Closure { .. } | Owner::Reference));
        pointer.or(owners.first()).copied().unwrap_or(Owner::Reference)
    }
}
