//! Questions about the awaits in the text: what one holds, which a local lives across, and the bytes at each.

use std::ops::Range;
use std::path::Path;

use opaque_frontend::Target;
use opaque_solver::{Lang, Node, Site};
use opaque_typeck::body::{ExprId, PatId};
use opaque_typeck::{DroppedValue, FutureContents, Leak, Room};

use crate::analysis::Analysis;
use crate::body_view::BodyView;
use crate::futures::parts::{self, Part};
use crate::futures::{self, FutureOf};
use crate::items::is_async_fn_body;
use crate::{AtAwait, FuturePart, FutureState, LiveRange, Remark, Span, hangs, spans};

/// At the keyword, or at the name of a macro that awaits. Of several awaits there, the one that holds most.
pub(crate) fn at(cx: &Analysis<'_>, path: &Path, offset: usize) -> Option<(Span, AtAwait)> {
    let text = cx.text(path)?;
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
    let after = text.get(offset..)?.trim_start_matches(is_in_word);
    if !after.starts_with('!') && !text[..text.len() - after.len()].ends_with("await") {
        return None;
    }
    let view = BodyView::of(cx, cx.source.item_at(path, offset)?)?;
    let is_here = |span: &Span| span.path == path && span.touches(&(offset..offset));
    let awaits = view.exprs().filter(|&id| matches!(view.body[id], opaque_typeck::body::Expr::Await(_)));
    let found = awaits.filter_map(|id| {
        let span = spans::of_await(cx, view.site(id)).filter(is_here)?;
        let around = view.site(view.enclosing_closure(id)?);
        let future = futures::all_in(cx, view.owner).into_iter().find(|it| it.site == around)?;
        Some((span, describe(cx, future, view.site(id))?))
    });
    found.max_by_key(|it| it.1.state.bytes)
}

fn describe(cx: &Analysis<'_>, future: FutureOf, site: Site) -> Option<AtAwait> {
    let outline = AtAwait { future: futures::title(cx, future), future_bytes: future.bytes(cx), ..AtAwait::default() };
    let contents = match future.contents(cx) {
        Ok(contents) => contents,
        Err(gap) => return Some(AtAwait { unknown: Some(spans::of_gap(cx, gap)), ..outline }),
    };
    let nth = contents.await_sites().position(|it| it == site)?;
    let point = contents.at(nth);
    let (passed, mut all): (Vec<Part>, _) =
        parts::at(cx, &contents, Some(&point)).into_iter().partition(Part::is_passed_argument);
    let passed = Vec::from_iter(passed.into_iter().flat_map(|part| part.values));
    let what = Remark::new("the arguments as they were passed, which keep their room", None);
    all.extend((!passed.is_empty()).then(|| Part::of_several(what, passed)));
    let state = FutureState {
        what: parts::what_is_awaited(cx, &point),
        bytes: contents.bytes_at(&point),
        parts: all.iter().map(|part| with_remarks(cx, future, part)).collect(),
    };
    let dropped = cx.engine(future.within).dropped_on_cancellation(future.site, nth)?;
    let mut dropped = Vec::from_iter(dropped.iter().map(|value| name_of_dropped(cx, value, site)));
    dropped.dedup();
    Some(AtAwait { state, dropped, ..outline })
}

fn with_remarks(cx: &Analysis<'_>, FutureOf { within, .. }: FutureOf, part: &Part) -> FuturePart {
    let mut described = part.described(cx);
    let guards = part.values.iter().filter(|it| !it.is_moved && !it.is_awaited);
    described.remarks.extend(guards.filter_map(|it| hangs::guard_remark(cx, it.ty, within)).take(1));
    let lacks_send = |ty| matches!(cx.engine(within).leak(ty, within, Lang::Send), Leak::No(_));
    described.remarks.extend(part.values.iter().any(|it| lacks_send(it.ty)).then(|| "not `Send`".to_owned()));
    described
}

fn name_of_dropped(cx: &Analysis<'_>, value: &DroppedValue, suspension: Site) -> String {
    let name = match (spans::writing_macro(cx, value.site), value.name) {
        (Some(writer), _) => format!("the values of `{}`", writer.name),
        (None, Some(name)) => format!("`{name}`"),
        (None, None) if value.site == suspension => "the awaited future".to_owned(),
        (None, None) => format!("a temporary {}", parts::type_name(cx, value.ty)),
    };
    if value.is_conditional { format!("{name} if it is still there") } else { name }
}

/// `None` if there is no local at the offset, or it lives across no await.
pub(crate) fn live_range(cx: &Analysis<'_>, path: &Path, offset: usize) -> Option<LiveRange> {
    let all = Some(futures::all_in(cx, cx.source.item_at(path, offset)?)).filter(|it| !it.is_empty())?;
    let Target::Node(site) = cx.source.pointed_at(path, offset)?.target else { return None };
    let view = BodyView::of(cx, site.owner)?;
    let local_of = |node| match node {
        Node::Pat(pat) => view.bound_by(PatId(pat)),
        Node::Expr(id) => view.within(ExprId(id)).find_map(|id| view.local_at(id)),
        _ => None,
    };
    let local =
        local_of(site.node).filter(|_| !matches!(site.node, Node::Expr(id) if view.local_at(ExprId(id)).is_none()))?;
    let awaits_of = |contents: FutureContents| {
        let is_captured = !is_async_fn_body(cx, contents.site)
            && contents.captures.iter().any(|it| local_of(it.site.node) == Some(local));
        let is_it = |it: &opaque_typeck::SavedValue| {
            matches!(it.room, Room::Slot(_))
                && it.name.is_some()
                && !it.is_moved
                && local_of(it.site.node) == Some(local)
        };
        Vec::from_iter(contents.awaits().filter(|it| is_captured || it.saved.iter().any(is_it)).map(|it| it.site))
    };
    let sites = all.iter().filter_map(|it| it.contents(cx).ok()).flat_map(awaits_of);
    let is_written = |&site: &Site| !spans::is_generated(cx, site) || spans::awaiting_macro(cx, site).is_some();
    let mut awaits = Vec::from_iter(sites.filter(is_written).filter_map(|site| spans::of_await(cx, site)));
    awaits.dedup();
    let nodes = view.binding(local).map(Node::from).into_iter().chain(view.uses(local).map(Node::from));
    let mentions = nodes.filter_map(|node| cx.source.focus(view.site(node))).filter(|it| !it.is_generated);
    (!awaits.is_empty()).then(|| LiveRange { mentions: mentions.map(Span::from).collect(), awaits })
}

/// The awaits that are written in `range`, each with the bytes that are held there.
pub(crate) fn bytes_in(cx: &Analysis<'_>, path: &Path, range: Range<usize>) -> Vec<(Span, u64)> {
    let is_in_range = |span: &Span| span.path == path && span.touches(&range);
    let of_future = |future: FutureOf| {
        let contents = future.contents(cx).ok()?;
        let points = contents.awaits().filter(|it| !spans::is_generated(cx, it.site));
        let hints =
            points.filter_map(|it| Some((spans::focus(cx, it.site).filter(is_in_range)?, contents.bytes_at(&it)?)));
        Some(Vec::from_iter(hints))
    };
    let items = cx.source.items_of_file(path).into_iter().filter(|&it| is_in_range(&cx.source.written_item(it).into()));
    let futures = items.flat_map(|item| cx.guarded(|| futures::all_in(cx, item)).unwrap_or_default());
    let mut hints = Vec::from_iter(futures.filter_map(|it| cx.guarded(|| of_future(it))?).flatten());
    // A macro may repeat what the user wrote.
    hints.sort_by_key(|(span, bytes)| (span.range.start, std::cmp::Reverse(*bytes)));
    hints.dedup_by(|later, earlier| later.0 == earlier.0);
    hints
}
