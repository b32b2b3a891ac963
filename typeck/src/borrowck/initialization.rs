//! A place is used only while it holds a value, and a value is moved only out of what owns it.

use std::collections::VecDeque;

use opaque_solver::{AdtKind, Kind};

use super::violation::{Rule, Violation};
use crate::mir::{Access, BitSet, Body, Destructors, MovePaths, Place, Point, Points, Role, StatementKind, States};
use crate::place::Projection;

/// The uses of moved or uninitialized places, and the moves out of borrowed ones.
pub(super) fn violations(graph: &Body, destructors: &Destructors<'_>) -> Vec<Violation> {
    let (mut found, mut emptied) = (Vec::new(), Vec::new());
    for &point in &graph.reverse_postorder {
        graph[point].kind.accesses(|place, access| match access {
            Access::Move if !graph.is_movable(place, destructors) => {
                found.push(Violation { point, place: place.clone(), rule: Rule::Unmovable });
            }
            // The builder uses each temporary once.
            _ if !matches!(graph[place.base].role, Role::Variable { .. } | Role::Environment) => {}
            Access::Move if is_in_union(graph, place, destructors) => {}
            Access::Move | Access::StorageLive => emptied.push(place.clone()),
            _ => {}
        });
    }
    let paths = MovePaths::new(emptied);
    let maybe_empty = graph.solve_forward(BitSet::default(), |point, unwinds, state| {
        if unwinds || graph[point].may_diverge() {
            state.clear();
        }
        graph[point].kind.accesses(|place, access| {
            if matches!(access, Access::Write | Access::StorageDead) {
                paths.each_within(place, |filled| state.set(filled, false));
            }
        });
        graph[point].kind.accesses(|place, access| {
            if matches!(access, Access::Move | Access::StorageLive) && !unwinds {
                paths.find(place).into_iter().for_each(|path| state.insert(path));
            }
        });
    });
    for &point in &graph.reverse_postorder {
        graph[point].kind.accesses(|used, access| {
            let mut empty = maybe_empty[point].iter_in(paths.of_local(used.base));
            let Some(path) = empty.find(|&path| needs(used, access, &paths[path])) else { return };
            let emptied_at = last_emptied(graph, &maybe_empty, (path, &paths[path]), point);
            let rule = match emptied_at.filter(|&at| !matches!(graph[at].kind, StatementKind::StorageLive(_))) {
                Some(at) => Rule::Moved { at },
                None => Rule::Uninitialized,
            };
            found.push(Violation { point, place: paths[path].clone(), rule });
        });
    }
    found
}

/// The nearest statement before `used_at` that leaves the place of a move path without a value.
fn last_emptied(graph: &Body, maybe_empty: &States, (path, place): (usize, &Place), used_at: Point) -> Option<Point> {
    let (mut pending, mut seen) = (VecDeque::from([used_at]), Points::default());
    while let Some(point) = pending.pop_front() {
        for &previous in graph.predecessors[point.index()].iter().filter(|&&it| seen.insert(it)) {
            let empties = |it: &Place, access| it == place && matches!(access, Access::Move | Access::StorageLive);
            if graph[previous].kind.has_access(place.base, empties) {
                return Some(previous);
            }
            let fills = |it: &Place, access| access == Access::Write && it.is_prefix_of(place);
            if maybe_empty[previous].contains(path) && !graph[previous].kind.has_access(place.base, fills) {
                pending.push_back(previous);
            }
        }
    }
    None
}

/// Whether an access to `used` needs the value of `empty`.
fn needs(used: &Place, access: Access, empty: &Place) -> bool {
    // Two slice patterns number their parts differently, so only a use of the whole is sure to meet a moved element.
    let in_slice =
        empty.projections.iter().position(|it| matches!(it.0, Projection::Element(_) | Projection::Subslice));
    match access {
        _ if in_slice.is_some_and(|step| used.projections.len() > step) => false,
        Access::Copy | Access::Move | Access::Borrow(_) => used.overlaps(empty),
        Access::Inspect => empty.is_prefix_of(used),
        Access::Write => empty.is_prefix_of(used) && empty.projections.len() < used.projections.len(),
        _ => false,
    }
}

/// A write to any field of a union fills all of it.
fn is_in_union(graph: &Body, place: &Place, destructors: &Destructors<'_>) -> bool {
    (0..place.projections.len()).any(|steps| {
        let outer = place.type_along(graph[place.base].ty, steps).kind();
        matches!(outer, Kind::Adt(def) if destructors.program().adt(def).kind == AdtKind::Union)
    })
}
