//! Futures that are larger than the budget. One that is large only because it holds another is left alone.

use opaque_solver::{DefId, Gap, Kind, Site, Ty, limits};
use opaque_typeck::SavedValue;

use crate::analysis::Analysis;
use crate::{Problem, Remark, Severity, Size};

pub(crate) const LARGE_FUTURE: &str = "large-future";

/// An `async fn` body or async block, with its type in its owner's terms.
pub struct LargeFuture {
    pub site: Site,
    pub ty: Ty,
}

impl Analysis<'_> {
    pub fn large_futures(&self, item: DefId) -> Vec<(Problem, LargeFuture)> {
        if self.session.options.max_future_size == 0 {
            return Vec::new();
        }
        let futures = self.futures_in(item).into_iter().filter(|it| self.is_over_budget(it.ty, item));
        futures
            .filter(|it| !self.holds_a_large_future(it.ty, item))
            .filter_map(|it| Some((self.over_budget(&it)?, it)))
            .collect()
    }

    /// The limit that kept a future of this item from being held against the budget.
    pub(crate) fn why_not_measured(&self, item: DefId) -> Option<Gap> {
        let futures = if self.session.options.max_future_size == 0 { Vec::new() } else { self.futures_in(item) };
        futures.iter().find_map(|it| limits::tracked(|| self.is_over_budget(it.ty, item)).1)
    }

    fn futures_in(&self, item: DefId) -> Vec<LargeFuture> {
        let checked = self.engine(item).checked_body(item);
        let made_here = |(&node, &ty): (&opaque_solver::Node, &Ty)| match ty.kind() {
            Kind::Coroutine(site) if site == (Site { owner: item, node }) => Some(LargeFuture { site, ty }),
            _ => None,
        };
        let mut futures: Vec<LargeFuture> = checked.types.iter().filter_map(made_here).collect();
        futures.sort_by_key(|it| it.site.node);
        futures
    }

    fn is_over_budget(&self, ty: Ty, within: DefId) -> bool {
        self.engine(within).size_of(ty, within).is_ok_and(|bytes| bytes > self.session.options.max_future_size)
    }

    /// Whether one of the user's own futures in it is reported already.
    fn holds_a_large_future(&self, ty: Ty, within: DefId) -> bool {
        let engine = self.engine(within);
        let is_reported = |site: Site| {
            self.is_local(site.owner)
                && self
                    .futures_in(site.owner)
                    .iter()
                    .any(|it| it.site == site && self.is_over_budget(it.ty, site.owner))
        };
        let leads_to_one = |value: &SavedValue| {
            let inner = engine.future_behind(value.ty, within);
            let mut wrapped = value.ty.args().into_iter().filter(|it| !it.is_region() && inner.is_none());
            inner.is_some_and(|site| is_reported(site) || self.holds_a_large_future(value.ty, within))
                || wrapped.any(|it| engine.future_behind(it, within).is_some_and(is_reported))
        };
        let values = engine.largest_await(ty, within).into_iter().flat_map(|it| it.values);
        values.filter(|it| it.bytes > self.session.options.max_future_size).any(|it| leads_to_one(&it))
    }

    fn over_budget(&self, &LargeFuture { site, ty }: &LargeFuture) -> Option<Problem> {
        let (options, item) = (&self.session.options, site.owner);
        let Size::Known { bytes, largest_at, parts } = self.size(ty, item) else { return None };
        let span = if self.is_async_fn_body(site) { self.item_span(item) } else { self.head(site) };
        let who = self.culprit_title(opaque_typeck::Culprit::Async(site));
        let message = format!("{who} takes {bytes} bytes, and the budget is {}", options.max_future_size);
        let severity = if options.denies_large_futures { Severity::Error } else { Severity::Warning };
        let values = parts.into_iter().filter(|it| it.depth == 0);
        let mut notes: Vec<Remark> =
            values.map(|it| Remark::new(format!("{}: {} bytes", it.what.text, it.bytes), it.what.span)).collect();
        notes.extend(largest_at.map(|span| Remark::new("it holds most at this await", Some(span))));
        Some(Problem { notes, ..Problem::general(span?, severity, LARGE_FUTURE, message) })
    }
}
