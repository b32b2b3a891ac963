//! What a future holds at an await, in the user's words. A macro's own values are summed under its name.

use opaque_solver::{Node, Site, Ty};
use opaque_typeck::body::{Arm, Expr};
use opaque_typeck::{AwaitPoint, FutureContents, Room, SavedValue};

use super::{FutureOf, rewriting_macro, stands_for_function};
use crate::analysis::Analysis;
use crate::items::is_async_fn_body;
use crate::print::phrase;
use crate::{Await, FuturePart, Held, Remark, Span, prose, spans};

pub(crate) const MOVED: &str = "moved away, but keeps its room";

pub(crate) struct Part {
    pub what: Remark,
    /// Empty for what a macro has put around the function.
    pub values: Vec<SavedValue>,
    pub bytes: Option<u64>,
    pub least_bytes: u64,
    is_one_value: bool,
}

impl Part {
    pub fn of_several(what: Remark, values: Vec<SavedValue>) -> Part {
        let (bytes, least_bytes) =
            (values.iter().map(|it| it.bytes).sum(), values.iter().map(|it| it.least_bytes).sum());
        Part { what, values, bytes, least_bytes, is_one_value: false }
    }

    pub fn described(&self, cx: &Analysis<'_>) -> FuturePart {
        let only = self.values.first().filter(|_| self.is_one_value);
        FuturePart {
            what: self.what.clone(),
            ty: only.filter(|it| it.name.is_some()).map(|it| phrase(cx, it.ty)),
            bytes: self.bytes,
            remarks: Vec::from_iter(only.filter(|it| it.is_moved).map(|_| MOVED.to_owned())),
            nodes: Vec::new(),
        }
    }

    /// Whether it is the room that an argument of an `async fn` had before the body took it over.
    pub fn is_passed_argument(&self) -> bool {
        matches!(self.values[..], [SavedValue { room: Room::Capture, is_moved: true, .. }])
    }
}

/// At an await, or else before the first poll. The largest first.
pub(crate) fn at(cx: &Analysis<'_>, contents: &FutureContents, point: Option<&AwaitPoint>) -> Vec<Part> {
    let is_moved = point.is_some() && is_async_fn_body(cx, contents.site);
    let captures = contents.captures.iter().map(|&it| SavedValue { is_moved, ..it });
    let (mut parts, mut shared) = (Vec::new(), Vec::<(Remark, Vec<SavedValue>)>::new());
    for value in point.iter().flat_map(|it| it.saved.iter().copied()).chain(captures) {
        let common_name = match value.room {
            Room::DropFlag => Some(Remark::new("drop flags", None)),
            _ => spans::writing_macro(cx, value.site)
                .filter(|it| value.room != Room::Capture || it.name.ends_with('!'))
                .map(|it| Remark::new(format!("values of `{}`", it.name), openable(cx, value.site, Some(it.span)))),
        };
        match common_name {
            Some(name) if let Some(known) = shared.iter_mut().find(|it| it.0 == name) => known.1.push(value),
            Some(name) => shared.push((name, vec![value])),
            None => {
                let what = Remark::new(
                    name_of(cx, contents.site, &value),
                    openable(cx, value.site, spans::focus(cx, value.site)),
                );
                parts.push(Part { is_one_value: true, ..Part::of_several(what, vec![value]) });
            }
        }
    }
    parts.extend(shared.into_iter().map(|(what, values)| Part::of_several(what, values)));
    parts.retain(|part| part.bytes != Some(0) || (part.is_one_value && part.values[0].name.is_some()));
    parts.sort_by_key(|part| std::cmp::Reverse(part.least_bytes));
    parts
}

/// What `outer` has besides `written`, the block that a macro has moved its body to.
pub(crate) fn added_by_macro(cx: &Analysis<'_>, outer: FutureOf, written: FutureOf) -> Option<Part> {
    let name = rewriting_macro(cx, written.site).filter(|_| outer.site != written.site)?;
    let bytes = outer.bytes(cx).zip(written.bytes(cx)).map(|(outer, inner)| outer.saturating_sub(inner));
    let place = spans::writing_macro(cx, written.site).map(|it| it.span);
    let what = Remark::new(format!("what `{name}` adds"), openable(cx, written.site, place));
    Some(Part { bytes, least_bytes: bytes.unwrap_or(0), ..Part::of_several(what, Vec::new()) })
}

/// "awaits the future of `read`", or "waits in `select!`".
pub(crate) fn what_is_awaited(cx: &Analysis<'_>, point: &AwaitPoint) -> Remark {
    let text = match (spans::writing_macro(cx, point.site), point.saved.iter().find(|it| it.is_awaited)) {
        (Some(writer), _) => format!("waits in `{}`", writer.name),
        (None, Some(future)) => format!("awaits {}", type_name(cx, future.ty)),
        (None, None) => "awaits".to_owned(),
    };
    Remark::new(text, openable(cx, point.site, spans::of_await(cx, point.site)))
}

/// As rustc has them.
pub(crate) fn awaits(cx: &Analysis<'_>, future: FutureOf) -> Option<Vec<Await>> {
    let (contents, mut spelled) = (future.contents(cx).ok()?, rustc_hash::FxHashMap::default());
    let mut held = |value: &SavedValue| Held {
        name: value.name.map(|it| it.to_string()).or_else(|| is_loop_iterator(cx, value).then(|| "iter".to_owned())),
        ty: spelled.entry(value.ty).or_insert_with(|| phrase(cx, value.ty)).clone(),
        bytes: value.bytes,
        is_live: !value.is_moved,
    };
    let describe = |point: AwaitPoint| Await {
        span: spans::of_await(cx, point.site),
        bytes: contents.bytes_at(&point),
        holds: point.saved.iter().map(&mut held).collect(),
    };
    Some(contents.awaits().map(describe).collect())
}

pub(crate) fn type_name(cx: &Analysis<'_>, ty: Ty) -> String {
    cx.as_opaque(ty).map_or_else(|| format!("`{}`", phrase(cx, ty)), |it| prose::opaque(cx, it))
}

fn name_of(cx: &Analysis<'_>, future: Site, value: &SavedValue) -> String {
    let is_parameter = || {
        let body = cx.program.body(value.site.owner).filter(|_| is_async_fn_body(cx, future));
        body.is_some_and(|body| body.params.iter().any(|&pat| value.site.node == pat.into()))
    };
    match (value.name, value.room) {
        (Some(name), Room::Capture) if stands_for_function(cx, future) => format!("the argument `{name}`"),
        (Some(name), Room::Capture) => format!("the captured `{name}`"),
        (Some(name), _) if is_parameter() => format!("`{name}`, moved to a local"),
        (Some(name), _) => format!("`{name}`"),
        (None, _) if value.is_awaited => format!("awaiting {}", type_name(cx, value.ty)),
        (None, _) if is_loop_iterator(cx, value) => format!("the {} of a `for` loop", type_name(cx, value.ty)),
        (None, _) => format!("a temporary {}", type_name(cx, value.ty)),
    }
}

/// A `for` loop arrives as a match that binds its iterator.
fn is_loop_iterator(cx: &Analysis<'_>, value: &SavedValue) -> bool {
    let is_bound = matches!((value.site.node, value.room), (Node::Pat(_), Room::Slot(_)));
    is_bound
        && cx.program.body(value.site.owner).is_some_and(|body| {
            let binds_it = |arm: &Arm| value.site.node == arm.pat.into() && matches!(body[arm.body], Expr::Loop(_));
            body.exprs.iter().any(|expr| matches!(expr, Expr::Match { arms, .. } if arms.iter().any(binds_it)))
        })
}

/// `None` for the embedded standard library, which is in no file that an editor could open.
pub(crate) fn openable(cx: &Analysis<'_>, site: Site, place: Option<Span>) -> Option<Span> {
    place.filter(|it| cx.is_local(site.owner) || it.path.is_file())
}
