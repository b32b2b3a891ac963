//! Futures that are larger than the budget. One that is large only because it holds another is left alone.

use opaque_solver::{DefId, Gap, Site, Ty, limits};
use opaque_typeck::SavedValue;

use crate::analysis::Analysis;
use crate::items::is_async_fn_body;
use crate::{Problem, Remark, Severity, Size, prose, size, spans};

pub(crate) const LARGE_FUTURE: &str = "large-future";

/// An `async fn` body or async block, with its type in its owner's terms.
pub struct LargeFuture {
    pub site: Site,
    pub ty: Ty,
}

pub fn large_futures(cx: &Analysis<'_>, item: DefId) -> Vec<(Problem, LargeFuture)> {
    if cx.options.max_future_size == 0 {
        return Vec::new();
    }
    let futures = futures_in(cx, item).into_iter().filter(|it| is_over_budget(cx, it.ty, item));
    futures
        .filter(|it| !holds_a_large_future(cx, it.ty, item))
        .filter_map(|it| Some((over_budget(cx, &it)?, it)))
        .collect()
}

/// The limit that kept a future of this item from being held against the budget.
pub(crate) fn why_not_measured(cx: &Analysis<'_>, item: DefId) -> Option<Gap> {
    let futures = if cx.options.max_future_size == 0 { Vec::new() } else { futures_in(cx, item) };
    futures.iter().find_map(|it| limits::tracked(|| is_over_budget(cx, it.ty, item)).1)
}

fn futures_in(cx: &Analysis<'_>, item: DefId) -> Vec<LargeFuture> {
    cx.engine(item).summary(item).futures.iter().map(|&(site, ty)| LargeFuture { site, ty }).collect()
}

fn is_over_budget(cx: &Analysis<'_>, ty: Ty, within: DefId) -> bool {
    cx.engine(within).size_of(ty, within).is_ok_and(|bytes| bytes > cx.options.max_future_size)
}

/// Whether one of the user's own futures in it is reported already.
fn holds_a_large_future(cx: &Analysis<'_>, ty: Ty, within: DefId) -> bool {
    let engine = cx.engine(within);
    let is_reported = |site: Site| {
        cx.is_local(site.owner)
            && futures_in(cx, site.owner).iter().any(|it| it.site == site && is_over_budget(cx, it.ty, site.owner))
    };
    let leads_to_one = |value: &SavedValue| {
        let inner = engine.future_behind(value.ty, within);
        let mut wrapped = value.ty.args().into_iter().filter(|it| !it.is_region() && inner.is_none());
        inner.is_some_and(|site| is_reported(site) || holds_a_large_future(cx, value.ty, within))
            || wrapped.any(|it| engine.future_behind(it, within).is_some_and(is_reported))
    };
    let values = engine.largest_await(ty, within).into_iter().flat_map(|it| it.values);
    values.filter(|it| it.bytes > cx.options.max_future_size).any(|it| leads_to_one(&it))
}

fn over_budget(cx: &Analysis<'_>, &LargeFuture { site, ty }: &LargeFuture) -> Option<Problem> {
    let (options, item) = (cx.options, site.owner);
    let Size::Known { bytes, largest_at, parts } = size::of(cx, ty, item) else { return None };
    let span = if is_async_fn_body(cx, site) { cx.item_span(item) } else { spans::head(cx, site) };
    let who = prose::culprit(cx, opaque_typeck::Culprit::Async(site));
    let message = format!("{who} takes {bytes} bytes, and the budget is {}", options.max_future_size);
    let severity = if options.denies_large_futures { Severity::Error } else { Severity::Warning };
    let values = parts.into_iter().filter(|it| it.depth == 0);
    let mut notes: Vec<Remark> =
        values.map(|it| Remark::new(format!("{}: {} bytes", it.what.text, it.bytes), it.what.span)).collect();
    notes.extend(largest_at.map(|span| Remark::new("it holds most at this await", Some(span))));
    Some(Problem { notes, ..Problem::general(span?, severity, LARGE_FUTURE, message) })
}
