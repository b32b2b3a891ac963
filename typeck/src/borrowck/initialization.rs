//! A place is used only while it holds a value, and a value is moved only out of what owns it.

use opaque_solver::{AdtKind, Kind};
use rustc_hash::FxHashMap;

use crate::mir::{Access, Body, Destructors, Local, Place, Point, Points, Role};
use crate::place::Projection;

/// The statements that use a moved or uninitialized place, or move out of a borrowed one.
pub(super) fn violations(graph: &Body, destructors: &Destructors<'_>) -> Vec<Point> {
    let mut found = Vec::new();
    for local in graph.all_locals() {
        let mut emptied: FxHashMap<Place, Vec<Point>> = FxHashMap::default();
        for &point in &graph[local].mentions {
            graph[point].kind.accesses(|place, access| match access {
                _ if place.base != local => {}
                Access::Move if !graph.is_movable(place, destructors) => found.push(point),
                // The builder uses each temporary once.
                _ if !matches!(graph[local].role, Role::Variable { .. } | Role::Environment) => {}
                Access::Move if is_in_union(graph, place, destructors) => {}
                Access::Move | Access::StorageLive => emptied.entry(place.clone()).or_default().push(point),
                _ => {}
            });
        }
        for (place, starts) in emptied {
            let empty = empty_at(graph, &place, &starts);
            found.extend(
                graph.accessing(local, |used, access| needs(used, access, &place)).filter(|it| empty.contains(it)),
            );
        }
    }
    found
}

/// The points on entry to which `place` may still be without the value that one of `starts` took.
fn empty_at(graph: &Body, place: &Place, starts: &[Point]) -> Points {
    let fills =
        |written: &Place, access| matches!(access, Access::Write | Access::StorageDead) && written.is_prefix_of(place);
    after(graph, starts, place.base, fills)
}

/// The points that follow `starts` when nothing panics, up to such an access to `local` as `ends`.
pub(super) fn after(graph: &Body, starts: &[Point], local: Local, ends: impl Fn(&Place, Access) -> bool) -> Points {
    let starts = starts.iter().flat_map(|&start| graph[start].next.iter().copied());
    graph.forward(starts, |it| !it.is_cleanup && !it.may_diverge() && !it.kind.has_access(local, &ends))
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
