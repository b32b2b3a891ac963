//! Where a problem, a node or a gap is shown.

use opaque_solver::{DefId, Gap, Node, Site};
use opaque_typeck::body::Expr;
use opaque_typeck::{Problem, ProblemKind};

use crate::analysis::Analysis;
use crate::items::{expr_at, is_async_fn_body};
use crate::{Link, Remark, Span};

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

/// The macro of the user's that wrote a node, as `select!` or `#[tokio::main]`, and where its name stands.
pub(crate) fn writing_macro(cx: &Analysis<'_>, site: Site) -> Option<Link> {
    let place = cx.source.focus(site).filter(|place| place.is_generated)?;
    let call = cx.text_at(&place)?;
    let in_attribute = call.strip_prefix("#[");
    let written = in_attribute.unwrap_or(&call);
    let (path, rest) = written.split_at(written.find(|it: char| !it.is_alphanumeric() && !"_:".contains(it))?);
    let name = match in_attribute {
        Some(_) => format!("#[{path}]"),
        None => format!("{}!", path.rsplit("::").next().filter(|_| rest.trim_start().starts_with('!'))?),
    };
    let start = place.range.start + call.len() - written.len();
    Some(Link { name, span: Span { path: place.path, range: start..start + path.len() } })
}

/// The macro call that wrote an `.await`, such as `select!`.
pub(crate) fn awaiting_macro(cx: &Analysis<'_>, await_site: Site) -> Option<Link> {
    writing_macro(cx, await_site).filter(|it| it.name.ends_with('!'))
}

/// The keyword of an `.await`, or the name of the macro that wrote it.
pub(crate) fn of_await(cx: &Analysis<'_>, site: Site) -> Option<Span> {
    writing_macro(cx, site).map(|it| it.span).or_else(|| focus(cx, site))
}

pub(crate) fn of_gap(cx: &Analysis<'_>, gap: Gap) -> Remark {
    Remark::new(gap.reason.as_str(), gap.site.and_then(|site| focus(cx, site)))
}
