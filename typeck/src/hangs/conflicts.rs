//! A wait for a lock that the waiting future itself keeps from being free.

use opaque_solver::{DefId, Kind, Site};

use super::holdings::Types;
use super::library::{self, Mode, Operation};
use super::summary::{Blocker, Substitution, Wait};
use super::takes::{Search, Take};
use super::value::{Path, Root, Value, Work, WorkKind};
use super::{Hang, OwnTypes};
use crate::Engine;
use crate::mir::{Body, Operand, Rvalue, StatementKind};

pub(super) fn in_item(engine: &Engine<'_>, item: DefId, own: &OwnTypes) -> Vec<Hang> {
    let (mir, mut found) = (engine.mir(item), Vec::new());
    let calls_async_fn =
        || mir.bodies.iter().flat_map(callees).any(|it| engine.program.can_be_edited(it) && engine.is_async_fn(it));
    if engine.summary(item).futures.is_empty() && !calls_async_fn() {
        return found;
    }
    let mut types = Types::new(engine, item, own);
    for graph in mir.bodies.iter().filter(|graph| may_hang(graph, &mut types)) {
        let site = graph.closure.and_then(|it| it.closure_site()).unwrap_or(Site::item(item));
        let summary = engine.lock_summary(site, own);
        found.extend(summary.waits.iter().flat_map(|wait| at_wait(engine, own, wait, None)));
        found.extend(summary.aliasing.iter().flat_map(|(call, future)| through_aliases(engine, own, *call, future)));
        found.extend(summary.blocking_guards.iter().cloned());
    }
    // A guard has one report, and a deadlock says more than that it blocks.
    let mut told = Vec::new();
    found.sort_by_key(|hang| matches!(hang, Hang::BlockingGuard { .. }));
    found.retain(|hang| {
        let is_new = !told.contains(&cause(hang));
        told.push(cause(hang));
        is_new
    });
    found
}

/// What has to change, and the call that makes it wrong.
fn cause(hang: &Hang) -> (Site, Option<Site>) {
    match *hang {
        Hang::BlockingGuard { holder, .. } => (holder.site, None),
        Hang::SelfDeadlock { holder, aliased_at, .. } => {
            (holder.site, aliased_at.filter(|it| it.owner != holder.site.owner))
        }
        Hang::Futurelock { ref waits, aliased_at, .. } => {
            (waits[0], aliased_at.filter(|it| it.owner != waits[0].owner))
        }
        Hang::NeverAwaited { site, .. } => (site, None),
    }
}

fn callees(graph: &Body) -> impl Iterator<Item = DefId> {
    graph.statements.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Assign(_, Rvalue::Call(_, operands)) => match operands[0] {
            Operand::Item(item, ty) if matches!(ty.kind(), Kind::FnDef(_)) => Some(item.def),
            _ => None,
        },
        _ => None,
    })
}

/// Whether it has to do with a lock, passes a future or closure on, or may leave a future unfinished.
fn may_hang(graph: &Body, types: &mut Types<'_>) -> bool {
    let leaves_unfinished = |callee| {
        let operation = library::operation_of(types.engine.program, callee);
        matches!(
            operation,
            Some(Operation::PollFn | Operation::PollFor(_) | Operation::Select | Operation::Next | Operation::ForEach)
        )
    };
    callees(graph).any(leaves_unfinished)
        || graph.locals.iter().any(|it| types.leads_to_lock(it.ty, 0) || types.may_own(it.ty, 0))
}

/// `substitution` gives the inputs of the wait's graph, where they are not to stand for themselves.
fn at_wait(engine: &Engine<'_>, own: &OwnTypes, wait: &Wait, substitution: Option<&Substitution<'_>>) -> Vec<Hang> {
    let is_for_each = |it: &&Work| it.kind == WorkKind::ForEach;
    if wait.blockers.is_empty() && wait.work.as_work().filter(is_for_each).is_none() {
        return Vec::new();
    }
    let apply = |value: &Value| substitution.map_or_else(|| value.clone(), |it| it.apply(value));
    let work = apply(&wait.work);
    let waiting_for = |work: &Value, lock: &Path, mode: Mode, copies: u64| {
        let takes = Search::new(engine, own).needed_by(work, lock.root);
        let take = takes.into_iter().find(|it| it.lock == *lock && excludes(mode, it.mode))?;
        let is_exhausted =
            mode != Mode::Permit || permits(engine, own, lock).is_some_and(|all| (1..=copies).contains(&all));
        is_exhausted.then(|| [vec![wait.site], take.chain].concat())
    };
    let futurelock = |name, future: &Value, stopped_at, work: &Value| {
        let is_stuck = |Take { lock, mode, chain, copies }| Some((chain, waiting_for(work, &lock, mode, copies)?));
        let (chain, waits) = Search::new(engine, own).queued_for_by(future).into_iter().find_map(is_stuck)?;
        let queues = [vec![future.as_work()?.made_at], chain].concat();
        Some(Hang::Futurelock { name, queues, stopped_at, waits, aliased_at: None })
    };
    let of_blocker = |blocker: &Blocker| match *blocker {
        Blocker::Held { holder, ref object, mode } => {
            let lock = apply(object).path()?.clone();
            let is_of_lock =
                |it: &&Blocker| matches!(it, Blocker::Held { object, .. } if apply(object).path() == Some(&lock));
            let all = Vec::from_iter(wait.blockers.iter().filter(is_of_lock));
            let waits = waiting_for(&work, &lock, mode, all.len() as u64).filter(|_| all.last() == Some(&blocker))?;
            Some(Hang::SelfDeadlock { holder, waits, is_channel: mode == Mode::Channel, aliased_at: None })
        }
        Blocker::Idle { name, ref future, since } => futurelock(name, &apply(future), since, &work),
    };
    let between_items =
        work.as_work().filter(is_for_each).and_then(|it| futurelock(None, &it.args[0], it.made_at, &it.args[1]));
    wait.blockers.iter().filter_map(of_blocker).chain(between_items).collect()
}

fn excludes(held: Mode, wanted: Mode) -> bool {
    (held, wanted) != (Mode::Shared, Mode::Shared) && (held == Mode::Channel) == (wanted == Mode::Channel)
}

/// How many a semaphore was made with.
fn permits(engine: &Engine<'_>, own: &OwnTypes, semaphore: &Path) -> Option<u64> {
    let of_new = |path: &Path| match path.root {
        Root::Made { permits, .. } if path.steps.is_empty() => permits,
        _ => None,
    };
    let Root::Static(def) = semaphore.root else { return of_new(semaphore) };
    let whole = engine.lock_summary(Site::item(def), own).result.clone();
    of_new(semaphore.steps.iter().fold(whole, |value, &step| value.step(step)).path()?)
}

/// The hangs in a future that only its arguments at `call` bring about.
fn through_aliases(engine: &Engine<'_>, own: &OwnTypes, call: Site, future: &Value) -> Vec<Hang> {
    let (Some(work), mut found) = (future.as_work(), Vec::new()) else { return Vec::new() };
    within(&mut Search::new(engine, own), work, &mut found);
    if found.is_empty() {
        return found;
    }
    let (args, mut by_itself) =
        ((0..work.args.len()).map(|nth| Value::at(Root::Input(nth), None)).collect(), Vec::new());
    within(&mut Search::new(engine, own), &Work { args, ..*work }, &mut by_itself);
    found.retain(|hang| by_itself.iter().all(|it| cause(it) != cause(hang)));
    for hang in &mut found {
        if let Hang::SelfDeadlock { aliased_at, .. } | Hang::Futurelock { aliased_at, .. } = hang {
            *aliased_at = Some(call);
        }
    }
    found
}

fn within(search: &mut Search<'_>, work: &Work, found: &mut Vec<Hang>) {
    if matches!(work.kind, WorkKind::All | WorkKind::Joined) {
        return work.args.iter().filter_map(Value::as_work).for_each(|it| within(search, it, found));
    }
    search.for_each_wait(work, |search, wait, substitution| {
        let hangs = at_wait(search.engine, search.own, wait, Some(substitution));
        if !hangs.is_empty() && !search.may_be_switched_off() {
            found.extend(hangs);
        }
        substitution.apply(&wait.work).as_work().into_iter().for_each(|inner| within(search, inner, found));
    });
}
