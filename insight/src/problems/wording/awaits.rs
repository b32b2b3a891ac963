//! The words for an `.await` that is missing, misplaced or of no future, and for a chain of them that is too long.

use opaque_solver::{DefId, ItemKind, Kind, Lang, Site, Ty};
use opaque_typeck::{Culprit, LeakStep, Via};

use super::message::Wording;
use crate::analysis::Analysis;
use crate::print::{member_name, phrase};
use crate::{prose, spans};

pub(super) fn forgotten(cx: &Analysis<'_>, wording: Wording, future: Ty, item: DefId) -> Wording {
    let who = prose::culprit(cx, cx.engine(item).culprit_in(future).unwrap_or(Culprit::Type(item, future)));
    let members = cx.program.lang_item(Lang::Future).map(|def| cx.program.members(def)).unwrap_or_default();
    let declared = members.iter().find(|member| member.name.as_str() == "Output");
    let output = declared.and_then(|it| cx.engine(item).reveal(Ty::new(Kind::Projection(it.def), [future]), item));
    let value = output.map_or("its value".to_owned(), |ty| format!("its `{}`", phrase(cx, ty)));
    // A struct has methods and impls of its own, and one of those may be what was meant.
    wording.because(match future.kind() {
        Kind::Adt(_) => format!("{who} is a future, and gives {value} only with an `.await`"),
        _ => format!("an `.await` is missing, without which {who} does not give {value}"),
    })
}

pub(super) fn outside_async(cx: &Analysis<'_>, closure: Option<Site>, item: DefId) -> Wording {
    let wording = Wording::new("E0728", "`.await` is only allowed in async code");
    match closure {
        Some(closure) => wording
            .because("it stands in a closure, which is not async even where the code around it is")
            .note("this closure is not async", spans::head(cx, closure))
            .note("use a `for` loop or a `match` in place of the closure, or let it return an `async` block", None),
        None if cx.program.item(item).kind == ItemKind::Fn => wording
            .because(format!("`{}` is not an `async fn`", member_name(cx, item)))
            .note("this function is not async", cx.item_span(item))
            .note("make it `async` and await its calls, or hand the future to a runtime", None),
        None => wording.because("the value of a constant or static is not"),
    }
}

pub(super) fn not_a_future(cx: &Analysis<'_>, ty: Ty, is_awaited: bool) -> Wording {
    let wording = Wording::new("E0277", format!("`{}` is not a future", phrase(cx, ty)));
    match ty.kind() {
        Kind::FnDef(def) if cx.engine(def).is_async_fn(def) => {
            Wording::new("E0277", format!("the function `{}` is not a future", member_name(cx, def)))
                .because("an `async fn` gives one only when it is called")
        }
        Kind::AsyncClosure(_) => wording.because("an async closure gives one only when it is called"),
        Kind::Closure(_) => wording.because("write an `async` block in place of the closure, or call it"),
        _ if is_awaited => wording.because("it is already the value, and there is nothing to `.await`"),
        _ => wording.because("one is needed here; an `async` block would make one"),
    }
}

/// Erasing the type of one future ends the chain there, and starts another below it.
pub(super) fn too_deep(
    cx: &Analysis<'_>,
    who: &str,
    auto_trait: DefId,
    (depth, limit): (usize, usize),
    chain: &[(usize, LeakStep)],
) -> Wording {
    let name = cx.name(auto_trait);
    let awaits = Vec::from_iter(chain.iter().filter_map(|(depth, step)| match step.via {
        Via::HeldAcrossAwait { await_site, .. } => Some((*depth, await_site)),
        _ => None,
    }));
    let wording = Wording::new("E0275", format!("overflow in proving that {who} is `{name}`")).because(format!(
        "a chain of {} awaits takes {depth} nested goals, and the crate's `recursion_limit` is {limit}",
        awaits.len()
    ));
    let names = awaits.iter().map(|it| member_name(cx, it.1.owner));
    let wording = wording.note(format!("the chain is {}", prose::chain(names.collect())), None);
    let longest_part = |&&(at, _): &&(usize, Site)| at.max(depth - at);
    match awaits.iter().filter(|it| cx.is_local(it.1.owner)).min_by_key(longest_part) {
        Some(cut) => wording.note(
            format!(
                "box this future as a `Pin<Box<dyn Future + {name}>>`, {}",
                prose::depth_left(longest_part(&cut), limit)
            ),
            spans::focus(cx, cut.1),
        ),
        None => wording.note("raise it with `#![recursion_limit = \"256\"]`", None),
    }
}
