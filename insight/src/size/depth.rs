//! A chain of awaits so long that rustc gives up on its layout, with an error that has no place.
//!
//! rustc lays out the futures of a crate in the order they are written, and remembers each. So a chain counts only as far
//! as nothing before it has reached its futures, and by the shortest way to each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use opaque_project::Behaviour;
use opaque_solver::{DefId, Flags, Site, Ty};
use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::futures::{self, FutureOf};
use crate::print::member_name;
use crate::{Problem, Remark, Severity, prose, spans};

/// A future, and the three types that each of its values is wrapped in.
const LAYOUTS_PER_FUTURE: usize = 4;
/// The most that one future is taken to add, with the types around it. Shorter chains are not searched.
const MOST_PER_FUTURE: usize = 8;
/// How many futures one search looks at.
const MAX_FUTURES: usize = 20_000;

/// A future, how many layouts deep it is reached, and from which future and await.
type Reached = (FutureOf, usize, Option<(usize, Site)>);

pub(crate) fn overflow(cx: &Analysis<'_>, item: DefId) -> Option<(Problem, Site)> {
    let future = *futures::all_in(cx, item).first().filter(|_| cx.has_rust(Behaviour::ChecksDepthOfLayouts))?;
    let limit = cx.program.recursion_limit(cx.program.item(item).krate);
    if future.ty.has(Flags::TYPE_PARAM) || cx.engine(item).nested_futures(future.ty) * MOST_PER_FUTURE < limit {
        return None;
    }
    let reached = search(cx, vec![future], &mut laid_out_before(cx, item, future)?);
    let deepest = reached.iter().max_by_key(|it| it.1).filter(|it| it.1 > limit + 1)?;
    let mut chain = Vec::from_iter(std::iter::successors(Some(deepest), |it| Some(&reached[it.2?.0])));
    chain.reverse();

    let (who, depth) = (futures::title(cx, future), deepest.1);
    let message = format!(
        "the layout of {who} overflows rustc's depth limit: a chain of {} awaits takes {depth} nested layouts, and the \
         crate's `recursion_limit` is {limit}",
        chain.len() - 1
    );
    let names = chain.iter().map(|it| member_name(cx, it.0.site.owner));
    let mut notes = vec![Remark::new(format!("the chain is {}", prose::chain(names.collect())), None)];
    let longest_part = |at: usize| at.max(depth - at);
    let cuts = chain.iter().filter_map(|it| Some((longest_part(it.1), it.2?.1))).filter(|it| cx.is_local(it.1.owner));
    notes.extend(cuts.min_by_key(|it| it.0).map(|(left, site)| {
        Remark::new(
            format!("box this future with `Box::pin`, {}", prose::depth_left(left, limit)),
            spans::of_await(cx, site),
        )
    }));
    let problem = Problem::general(cx.item_span(item)?, Severity::Error, "", message);
    Some((Problem { code: None, notes, ..problem }, future.site))
}

/// All that rustc may have laid out already. `None` if that is sure to take in the future itself.
fn laid_out_before(cx: &Analysis<'_>, item: DefId, future: FutureOf) -> Option<FxHashSet<Ty>> {
    let in_file = cx.source.items_of_file(&cx.item_span(item)?.path);
    let position = in_file.iter().position(|&it| it == item)?;
    let holds_it = |earlier: &DefId| {
        let saved = futures::all_in(cx, *earlier).into_iter().flat_map(|it| cx.engine(item).held_types(it.site));
        saved.flat_map(|ty| futures::behind(cx, ty, *earlier)).any(|inner| inner.0.site == future.site)
    };
    if in_file[..position].iter().rev().any(holds_it) {
        return None;
    }
    let later = FxHashSet::from_iter(&in_file[position..]);
    let others = cx.program.items_of_crate(cx.program.item(item).krate).into_iter().filter(|it| !later.contains(it));
    let mut seen = FxHashSet::default();
    search(cx, others.flat_map(|it| futures::all_in(cx, it)).collect(), &mut seen);
    (seen.len() < MAX_FUTURES).then_some(seen)
}

/// Breadth first, through the futures that are not yet `seen`.
fn search(cx: &Analysis<'_>, from: Vec<FutureOf>, seen: &mut FxHashSet<Ty>) -> Vec<Reached> {
    let mut queued = Vec::from_iter(from.into_iter().map(|future| (future, 1, None)));
    let mut pending = BinaryHeap::from_iter((0..queued.len()).map(|index| Reverse((1, index))));
    let mut reached = Vec::new();
    while let Some(Reverse((depth, index))) = pending.pop().filter(|_| seen.len() < MAX_FUTURES) {
        let future: FutureOf = queued[index].0;
        if !seen.insert(future.ty.erase_regions()) {
            continue;
        }
        reached.push(queued[index]);
        for point in future.contents(cx).iter().flat_map(|it| it.awaits()) {
            for (inner, wrappers) in point.saved.iter().flat_map(|value| futures::behind(cx, value.ty, future.within)) {
                let depth = depth + LAYOUTS_PER_FUTURE + wrappers;
                pending.push(Reverse((depth, queued.len())));
                queued.push((inner, depth, Some((reached.len() - 1, point.site))));
            }
        }
    }
    reached
}
