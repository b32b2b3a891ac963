//! Only what is declared `mut`, or lies behind `&mut`, is assigned to or borrowed mutably.

use opaque_solver::{Kind, Mutability};

use super::violation::{Rule, Violation};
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
pub(super) fn violations(graph: &Body) -> Vec<Violation> {
    let mut found = Vec::new();
    for point in graph.points().filter(|&point| !graph[point].is_cleanup) {
        graph[point].kind.accesses(|place, access| {
            let needed = match access {
                Access::Write if place.projections.is_empty() => return,
                Access::Borrow(BorrowKind::Unique) => Permission::Unique,
                Access::Borrow(kind) if kind.mutability() == Mutability::Shared => return,
                Access::Write | Access::Borrow(_) => Permission::Mutable,
                _ => return,
            };
            let permission = permission(graph, place);
            let rule =
                Rule::Immutable { is_write: access == Access::Write, is_shared: permission == Permission::Shared };
            found.extend((permission < needed).then(|| Violation { point, place: place.clone(), rule }));
        });
    }
    found.extend(reassignments(graph));
    found
}

fn reassignments(graph: &Body) -> Vec<Violation> {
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
    let violation = |point| {
        let local = assigned_at(point).filter(|&local| has_value(local, point))?;
        Some(Violation { point, place: local.into(), rule: Rule::Reassigned })
    };
    graph.points().filter_map(violation).collect()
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
