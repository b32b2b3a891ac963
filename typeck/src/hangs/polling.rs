//! Which futures an await leaves polled and unfinished.

use std::collections::BTreeMap;

use opaque_solver::Site;

use super::flow::Idle;
use super::value::{Value, WorkKind};
use crate::mir::Point;

/// The ids of all the futures in a value, behind references too.
pub(super) fn reachable(value: &Value) -> Vec<Point> {
    let mut found = Vec::new();
    value.visit(false, &mut |value, _| {
        found.extend(if let Value::Work(work) = value { Some(work.id) } else { None });
        true
    });
    found
}

pub(super) fn poll(awaited: &Value, at: Site, idle: &mut BTreeMap<Point, Idle>) {
    reachable(awaited).iter().for_each(|id| _ = idle.remove(id));
    let mut left = Vec::new();
    walk(awaited, true, &mut |id, is_finished| left.extend((!is_finished).then_some(id)));
    idle.extend(left.into_iter().map(|id| (id, Idle { since: at, is_sure: true })));
}

/// The futures that are finished when this one is.
pub(super) fn finished_with(future: &Value) -> Vec<Point> {
    let mut found = Vec::new();
    walk(future, true, &mut |id, is_finished| found.extend(is_finished.then_some(id)));
    found
}

/// Calls `f` for each future that this one is known to poll, with whether it ends if this one does.
fn walk(future: &Value, is_finished: bool, f: &mut impl FnMut(Point, bool)) {
    let Some(work) = future.as_work() else { return };
    f(work.id, is_finished);
    match work.kind {
        WorkKind::All | WorkKind::Joined => work.args.iter().for_each(|it| walk(it, is_finished, f)),
        WorkKind::Race | WorkKind::Select | WorkKind::Next => work.args.iter().for_each(|it| walk(it, false, f)),
        _ => {}
    }
}
