//! Only what is declared `mut`, or lies behind `&mut`, is assigned to or borrowed mutably.

use opaque_solver::{Kind, Mutability};

use crate::mir::{Access, BitSet, Body, BorrowKind, Local, Place, Point, Role, StatementKind};
use crate::place::Projection;

/// What a place's local and projections allow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Permission {
    /// It lies behind `&` or `*const`.
    Shared,
    /// It is not `mut`, but a `&mut` in it can be written through.
    Unique,
    Mutable,
}

/// The statements that change what is immutable.
pub(super) fn violations(graph: &Body) -> Vec<Point> {
    let mut found = Vec::new();
    for local in graph.all_locals() {
        let is_denied = |place: &Place, access| match access {
            Access::Write if place.projections.is_empty() => false,
            Access::Borrow(BorrowKind::Unique) => permission(graph, place) < Permission::Unique,
            Access::Borrow(kind) if kind.mutability() == Mutability::Shared => false,
            Access::Write | Access::Borrow(_) => permission(graph, place) < Permission::Mutable,
            _ => false,
        };
        found.extend(graph.accessing(local, is_denied));
    }
    found.extend(reassignments(graph));
    found
}

fn reassignments(graph: &Body) -> Vec<Point> {
    let assigned_at = |point: Point| match &graph[point].kind {
        StatementKind::Assign(target, _) => {
            target.as_whole().filter(|&it| matches!(graph[it].role, Role::Variable { is_mut: false, .. }))
        }
        _ => None,
    };
    let maybe_assigned = graph.solve_forward(BitSet::default(), |point, unwinds, state| {
        if unwinds || graph[point].may_diverge() {
            state.clear();
        }
        if let StatementKind::StorageDead(local) = graph[point].kind {
            state.remove(local.index());
        }
        assigned_at(point).filter(|_| !unwinds).into_iter().for_each(|local| state.insert(local.index()));
    });
    let has_value =
        |local: Local, point| graph.inputs.contains(&local) || maybe_assigned[point].contains(local.index());
    graph.points().filter(|&point| assigned_at(point).is_some_and(|local| has_value(local, point))).collect()
}

fn permission(graph: &Body, place: &Place) -> Permission {
    let declared = |is_mut| if is_mut { Permission::Mutable } else { Permission::Unique };
    let mut permission = match graph[place.base].role {
        Role::Variable { is_mut, .. } => declared(is_mut),
        // The address of a `static mut` has the type of a shared reference too.
        Role::Static => return Permission::Mutable,
        _ => Permission::Mutable,
    };
    let upvar = graph.upvar(place);
    for (step, &(projection, _)) in place.projections.iter().enumerate() {
        permission = match (projection, place.type_along(graph[place.base].ty, step).kind()) {
            (_, Kind::Unknown(_)) | (Projection::Deref, Kind::Ptr(Mutability::Mut)) => Permission::Mutable,
            (Projection::Deref, Kind::Ref(Mutability::Shared) | Kind::Ptr(_)) => Permission::Shared,
            (Projection::Deref, Kind::Ref(Mutability::Mut)) if permission == Permission::Unique => Permission::Mutable,
            _ => permission,
        };
        if let Some((upvar, _)) = upvar.filter(|&(_, steps)| steps == step + 1) {
            permission = permission.min(declared(upvar.is_mut));
        }
    }
    permission
}
