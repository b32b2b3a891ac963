//! How big a hidden type is and, for a future, why.

pub mod budget;

use opaque_solver::{DefId, Site, Ty};
use opaque_typeck::{NoSize, SavedValue};

use crate::analysis::Analysis;
use crate::items::is_async_fn_body;
use crate::print::phrase;
use crate::{Remark, Size, SizePart, Span, prose, spans};

/// How many values are named at one await, and how many futures down they are followed.
const VALUES: usize = 3;
const LEVELS: usize = 4;

pub(crate) fn of(cx: &Analysis<'_>, ty: Ty, within: DefId) -> Size {
    match cx.engine(within).size_of(ty, within) {
        Err(NoSize::DependsOn(param)) => Size::DependsOn(phrase(cx, param)),
        Err(NoSize::Unknown(gap)) => Size::Unknown(spans::of_gap(cx, gap)),
        Ok(bytes) => {
            let mut parts = Vec::new();
            let largest_at = add_parts(cx, ty, within, bytes, 0, &mut parts);
            Size::Known { bytes, largest_at, parts }
        }
    }
}

/// A value is worth naming if it is a tenth of the `whole`, and worth opening if it is half. Gives the await.
fn add_parts(
    cx: &Analysis<'_>,
    ty: Ty,
    within: DefId,
    whole: u64,
    depth: usize,
    parts: &mut Vec<SizePart>,
) -> Option<Span> {
    let largest = cx.engine(within).largest_await(ty, within)?;
    for value in largest.values.iter().filter(|it| it.bytes * 10 >= whole && it.bytes > 1).take(VALUES) {
        let place = spans::focus(cx, value.site).filter(|it| cx.is_local(value.site.owner) || it.path.is_file());
        parts.push(SizePart { depth, bytes: value.bytes, what: Remark::new(saved_value(cx, value), place) });
        if value.bytes * 2 > whole && depth + 1 < LEVELS {
            add_parts(cx, value.ty, within, whole, depth + 1, parts);
        }
    }
    spans::focus(cx, largest.site?)
}

fn saved_value(cx: &Analysis<'_>, value: &SavedValue) -> String {
    let ty =
        || cx.as_opaque(value.ty).map_or_else(|| format!("`{}`", phrase(cx, value.ty)), |it| prose::opaque(cx, it));
    match (&value.name, value.slot) {
        (Some(name), None) if is_async_fn_parameter(cx, value) => format!("the argument `{name}`"),
        (Some(name), None) => format!("the captured `{name}`"),
        (Some(name), Some(_)) if is_async_fn_parameter(cx, value) => format!("`{name}`, moved to a local"),
        (Some(name), Some(_)) => format!("`{name}`"),
        (None, _) if value.is_awaited => format!("awaiting {}", ty()),
        (None, _) => format!("a temporary {}", ty()),
    }
}

fn is_async_fn_parameter(cx: &Analysis<'_>, value: &SavedValue) -> bool {
    cx.program.body(value.site.owner).is_some_and(|body| {
        is_async_fn_body(cx, Site { node: body.root.into(), ..value.site })
            && body.params.iter().any(|&pat| value.site.node == pat.into())
    })
}
