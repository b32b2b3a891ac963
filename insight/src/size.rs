//! How big a hidden type is and, for a future, why.

pub mod budget;
pub(crate) mod depth;

use opaque_solver::{DefId, Ty};
use opaque_typeck::NoSize;

use crate::analysis::Analysis;
use crate::futures::{self, FutureOf, parts};
use crate::print::phrase;
use crate::{Size, SizePart, Span, spans};

/// How many values are named at one await, and how many futures down they are followed.
const VALUES: usize = 3;
const LEVELS: usize = 4;
/// In a future of fewer bytes, what a dependency holds is not worth a reader's time.
const SMALL: u64 = 1024;

pub(crate) fn of(cx: &Analysis<'_>, ty: Ty, within: DefId) -> Size {
    match cx.engine(within).size_of(ty, within) {
        Err(NoSize::DependsOn(param)) => Size::DependsOn(phrase(cx, param)),
        Err(NoSize::Unknown(gap)) => Size::Unknown(spans::of_gap(cx, gap)),
        Ok(bytes) => {
            let futures = futures::behind(cx, ty, within).into_iter();
            let main =
                futures.filter(|(it, wrappers)| *wrappers == 0 || is_most_of(cx, *it, bytes)).map(|it| it.0).next();
            let (largest_at, parts) = main.map(|future| breakdown(cx, future, bytes)).unwrap_or_default();
            Size::Known { bytes, largest_at, parts }
        }
    }
}

/// The await at which a future of `bytes` holds most, and the values that make up most of it there.
fn breakdown(cx: &Analysis<'_>, future: FutureOf, bytes: u64) -> (Option<Span>, Vec<SizePart>) {
    let mut parts = Vec::new();
    (add_parts(cx, future, bytes, 0, &mut parts), parts)
}

/// A value is worth naming if it is a tenth of the `whole`, and worth opening if it is half. Gives the await.
fn add_parts(cx: &Analysis<'_>, future: FutureOf, whole: u64, depth: usize, found: &mut Vec<SizePart>) -> Option<Span> {
    let written = future.as_written(cx);
    let contents = written.contents(cx).ok()?;
    let largest = contents.largest_await();
    let mut all = parts::at(cx, &contents, largest.as_ref());
    all.extend(parts::added_by_macro(cx, future, written));
    all.sort_by_key(|part| std::cmp::Reverse(part.least_bytes));
    for part in all.into_iter().filter(|it| it.least_bytes * 10 >= whole && it.least_bytes > 1).take(VALUES) {
        found.push(SizePart { depth, bytes: part.least_bytes, what: part.what });
        let is_opened = part.least_bytes * 2 > whole && depth + 1 < LEVELS;
        let inside = part.values.iter().filter(|it| is_opened && !it.is_moved).flat_map(|it| written.inside(cx, it.ty));
        let Some(inner) = inside.max_by_key(|it| it.bytes(cx)) else { continue };
        if let Some(inner) = users_own(cx, inner, whole).or((whole >= SMALL).then_some(inner)) {
            add_parts(cx, inner, whole, depth + 1, found);
        }
    }
    spans::of_await(cx, largest?.site)
}

/// This future if it is the user's, or else one of theirs inside it that is most of the `whole`.
fn users_own(cx: &Analysis<'_>, future: FutureOf, whole: u64) -> Option<FutureOf> {
    if cx.is_local(future.site.owner) {
        return Some(future);
    }
    let values = future.contents(cx).ok()?.largest_await()?.saved.into_iter();
    let mut inside = values.filter(|it| it.least_bytes * 2 > whole).flat_map(|it| future.inside(cx, it.ty));
    users_own(cx, inside.find(|&it| is_most_of(cx, it, whole))?, whole)
}

fn is_most_of(cx: &Analysis<'_>, future: FutureOf, whole: u64) -> bool {
    future.bytes(cx).is_some_and(|bytes| bytes * 2 > whole)
}
