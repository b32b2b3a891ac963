//! Futures that are larger than the budget. One that is large only because it holds others that are is left alone.
//!
//! A generic future is reported once if it is too large whatever its arguments, and otherwise where an instance is named.

use opaque_solver::{DefId, Gap, limits};
use opaque_typeck::{NoSize, Room, SavedValue};
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::futures::{self, FutureOf};
use crate::{Problem, Remark, Severity, size, spans};

pub const LARGE_FUTURE: &str = "large-future";

pub fn large_futures(cx: &Analysis<'_>, item: DefId) -> Vec<(Problem, FutureOf)> {
    let is_large = |future: &FutureOf| is_over_budget(cx, *future);
    if cx.options.max_future_size == 0 {
        return Vec::new();
    }
    let mut instances = instances_in(cx, item);
    instances.retain(|it| is_large(it) && !is_large_by_definition(cx, *it));
    // Telling the written ones apart needs their syntax.
    let written =
        if futures::all_in(cx, item).iter().any(is_large) { futures::written_in(cx, item) } else { Vec::new() };
    let mut blame = Blame { cx, instances: &instances, known: FxHashMap::default() };
    let large = written.iter().chain(&instances).copied().filter(is_large);
    large.filter(|&it| blame.is_large_by_itself(it)).filter_map(|it| Some((over_budget(cx, it)?, it))).collect()
}

/// The limit that kept a future of this item from being held against the budget.
pub(crate) fn why_not_measured(cx: &Analysis<'_>, item: DefId) -> Option<Gap> {
    let futures = if cx.options.max_future_size == 0 { Vec::new() } else { futures::all_in(cx, item) };
    futures.into_iter().find_map(|it| limits::tracked(|| is_over_budget(cx, it)).1)
}

fn instances_in(cx: &Analysis<'_>, item: DefId) -> Vec<FutureOf> {
    let (engine, mut found) = (cx.engine(item), Vec::<FutureOf>::new());
    for instance in engine.instances_with_opaques(item) {
        let generic = engine.summary(instance.function);
        let is_large = |future| engine.size_of(future, item).is_ok_and(|bytes| bytes > cx.options.max_future_size);
        if generic.futures.iter().any(|it| is_large(it.1.subst(&instance.args))) {
            let new = Vec::from_iter(
                futures::of_instance(cx, instance).into_iter().filter(|new| found.iter().all(|it| it.ty != new.ty)),
            );
            found.extend(new);
        }
    }
    found
}

/// Its size, or for a generic one the least that it can have.
pub fn least_bytes(cx: &Analysis<'_>, FutureOf { ty, within, .. }: FutureOf) -> Option<u64> {
    match cx.engine(within).size_of(ty, within) {
        Err(NoSize::DependsOn(_)) => cx.engine(within).least_size_of(ty, within).ok(),
        exact => exact.ok(),
    }
}

fn is_over_budget(cx: &Analysis<'_>, future: FutureOf) -> bool {
    least_bytes(cx, future).is_some_and(|bytes| bytes > cx.options.max_future_size)
}

/// Whether it is the user's own, and is held against the budget where it is written.
fn is_large_by_definition(cx: &Analysis<'_>, FutureOf { site, .. }: FutureOf) -> bool {
    let is_it = |it: &FutureOf| it.site == site && is_over_budget(cx, *it);
    cx.is_local(site.owner) && futures::written_in(cx, site.owner).iter().any(is_it)
}

/// Tells a future's own bytes from those of the futures in it that have a report of their own.
struct Blame<'a, 'db> {
    cx: &'a Analysis<'db>,
    instances: &'a [FutureOf],
    known: FxHashMap<opaque_solver::Ty, (u64, u64)>,
}

impl Blame<'_, '_> {
    fn is_large_by_itself(&mut self, future: FutureOf) -> bool {
        self.shares(future).0 > self.cx.options.max_future_size
    }

    /// Its own bytes, and those of the others. What it holds at different awaits may overlap.
    fn shares(&mut self, future: FutureOf) -> (u64, u64) {
        if let Some(&known) = self.known.get(&future.ty) {
            return known;
        }
        let whole = least_bytes(self.cx, future).unwrap_or(0);
        let Ok(contents) = future.contents(self.cx) else { return (whole, 0) };
        let (mut own, mut others) = (0, 0);
        for saved in contents.awaits().map(|it| it.saved).chain([Vec::new()]) {
            let values = || contents.captures.iter().chain(&saved);
            let of_others: u64 = values().map(|value| self.bytes_of_others(future, value)).sum();
            own = own.max(values().map(|value| value.least_bytes).sum::<u64>() - of_others);
            others = others.max(of_others);
        }
        let own = own.max(whole.saturating_sub(others));
        *self.known.entry(future.ty).or_insert((own, others))
    }

    fn bytes_of_others(&mut self, holder: FutureOf, value: &SavedValue) -> u64 {
        let cx = self.cx;
        let inside =
            if value.least_bytes > cx.options.max_future_size { holder.inside(cx, value.ty) } else { Vec::new() };
        let of_inner = |inner: FutureOf| {
            let whole = least_bytes(cx, inner).unwrap_or(0);
            let is_named_here = self.instances.iter().any(|it| it.ty.erase_regions() == inner.ty);
            if is_named_here || is_large_by_definition(cx, inner) {
                whole
            } else {
                whole.saturating_sub(self.shares(inner).0)
            }
        };
        let large = inside.into_iter().filter(|&it| is_over_budget(cx, it));
        large.map(of_inner).sum::<u64>().min(value.least_bytes)
    }
}

fn over_budget(cx: &Analysis<'_>, future: FutureOf) -> Option<Problem> {
    let (options, site, bytes) = (cx.options, future.site, least_bytes(cx, future)?);
    let span = match future.instance {
        Some(instance) => spans::focus(cx, instance.site),
        None if futures::stands_for_function(cx, site) => cx.item_span(site.owner),
        None => spans::head(cx, site),
    };
    let (who, at_least) = (futures::title(cx, future), if future.bytes(cx).is_some() { "" } else { "at least " });
    let message = format!("{who} takes {at_least}{bytes} bytes, and the budget is {}", options.max_future_size);
    let (largest_at, parts) = size::breakdown(cx, future, bytes);
    let values = parts.into_iter().filter(|it| it.depth == 0);
    let mut notes: Vec<Remark> =
        values.map(|it| Remark::new(format!("{}: {} bytes", it.what.text, it.bytes), it.what.span)).collect();
    notes.extend(largest_at.map(|span| Remark::new("it holds most at this await", Some(span))));
    let guilty_lines = Vec::from_iter(buffer_line(cx, future, &who));
    Some(Problem { notes, guilty_lines, ..Problem::general(span?, Severity::Warning, LARGE_FUTURE, message) })
}

/// A variable that is over the budget alone, and holds no future.
fn buffer_line(cx: &Analysis<'_>, future: FutureOf, who: &str) -> Option<Remark> {
    let written = Some(future.as_written(cx)).filter(|_| future.instance.is_none())?;
    let saved = written.contents(cx).ok()?.largest_await()?.saved.into_iter();
    let largest = saved.filter(|it| matches!(it.room, Room::Slot(_))).max_by_key(|it| it.least_bytes)?;
    let is_buffer = largest.least_bytes > cx.options.max_future_size && written.inside(cx, largest.ty).is_empty();
    let place = cx.source.focus(largest.site).filter(|it| is_buffer && !it.is_generated)?;
    let text = format!(
        "`{}` keeps {} bytes over an `.await`, so {who} is over the budget",
        largest.name?, largest.least_bytes
    );
    Some(Remark::new(text, Some(place.into())))
}
