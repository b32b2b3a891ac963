//! Where a problem, a node or a gap is shown.

use opaque_solver::{DefId, Gap, Node, Site};
use opaque_typeck::body::Expr;
use opaque_typeck::{Problem, ProblemKind};

use crate::analysis::Analysis;
use crate::items::{expr_at, is_async_fn_body};
use crate::{Remark, Span};

pub fn of_problem(cx: &Analysis<'_>, problem: &Problem) -> Option<Span> {
    let written = |&site: &Site| cx.source.focus(site).filter(|it| !it.is_generated && !cx.source.is_desugared(site));
    if let Some(place) = problem.annotation_sites.iter().find_map(written) {
        return Some(place.into());
    }
    match (&problem.kind, problem.site.node) {
        (_, Node::Item) => cx.item_span(problem.site.owner),
        (ProblemKind::Unsupported { .. } | ProblemKind::AwaitOutsideAsync { .. }, _) => focus(cx, problem.site),
        (ProblemKind::NotAFuture { is_awaited: true, .. }, _) => focus(cx, problem.site),
        (ProblemKind::Borrow(_) | ProblemKind::Place(_), _) => head(cx, problem.site),
        _ => written_or_owner(cx, problem.site),
    }
}

/// An attribute macro rewrites a whole item, so what it adds to a function is put on that function's name.
pub(crate) fn written_or_owner(cx: &Analysis<'_>, site: Site) -> Option<Span> {
    let place = cx.source.locate(site)?;
    let block = cx.source.header(site.owner).filter(|header| header.path == place.path).and_then(|header| header.block);
    let is_outside = place.is_generated && block.is_some_and(|block| !block.contains(&place.range.start));
    if is_outside { cx.item_span(site.owner) } else { Some(place.into()) }
}

/// `None` for the embedded standard library, which is in no file that an editor could open.
pub(crate) fn openable(cx: &Analysis<'_>, def: DefId) -> Option<Span> {
    cx.item_span(def).filter(|span| cx.is_local(def) || span.path.is_file())
}

/// An expression, or of a closure or async block only what comes before its body.
pub(crate) fn head(cx: &Analysis<'_>, site: Site) -> Option<Span> {
    let is_anonymous =
        matches!(expr_at(cx, site), Some(Expr::Closure(_) | Expr::Async { .. })) && !is_async_fn_body(cx, site);
    let head = is_anonymous.then(|| cx.source.closure_head(site)).flatten().filter(|it| !it.is_generated);
    head.map(Span::from).or_else(|| cx.span(site))
}

/// The last character of an expression.
pub(crate) fn last_char(cx: &Analysis<'_>, site: Site) -> Option<Span> {
    let Span { path, range } = cx.span(site)?;
    let last = cx.text(&path)?.get(range.clone())?.chars().next_back()?;
    Some(Span { path, range: range.end - last.len_utf8()..range.end })
}

/// The name or keyword that stands for a node.
pub(crate) fn focus(cx: &Analysis<'_>, site: Site) -> Option<Span> {
    cx.source.focus(site).map(Span::from)
}

pub(crate) fn line(cx: &Analysis<'_>, span: &Span) -> usize {
    cx.lines(&span.path).position(span.range.start).0
}

pub(crate) fn is_generated(cx: &Analysis<'_>, site: Site) -> bool {
    cx.source.focus(site).is_some_and(|place| place.is_generated)
}

/// The name of the macro that wrote an `.await`, such as `select`.
pub(crate) fn awaiting_macro(cx: &Analysis<'_>, await_site: Site) -> Option<String> {
    let call = cx.text_at(&cx.source.focus(await_site).filter(|place| place.is_generated)?)?;
    let name = call.split_once('!')?.0.rsplit("::").next()?.trim();
    name.chars().all(|c| c == '_' || c.is_alphanumeric()).then(|| name.to_owned())
}

pub(crate) fn of_gap(cx: &Analysis<'_>, gap: Gap) -> Remark {
    Remark::new(gap.reason.as_str(), gap.site.and_then(|site| focus(cx, site)))
}
