//! Opaques, lifetimes and lists as parts of a sentence.

use opaque_solver::{DefId, Flags, ItemKind, OpaqueOrigin, Predicate, PredicateKind, Ty};
use opaque_typeck::Culprit;
use opaque_typeck::body::{Expr, Pat};

use crate::Link;
use crate::analysis::Analysis;
use crate::items::{alias_naming, expr_at, is_async_fn_body};
use crate::print::{member_name, phrase};
use crate::terms::{ELIDED, param_index, parts};

/// "`Queue::flush`", or "this impl", which has no name.
pub fn item(cx: &Analysis<'_>, item: DefId) -> String {
    match cx.program.item(item).kind {
        ItemKind::Impl => "this impl".to_owned(),
        _ => format!("`{}`", member_name(cx, item)),
    }
}

/// An opaque as the subject of a sentence: "`Tokens`", "the `impl Debug` of `thread`", "the future of `crawl`".
pub(crate) fn opaque(cx: &Analysis<'_>, opaque: DefId) -> String {
    let owner = member_name(cx, cx.owner(opaque));
    match cx.origin(opaque) {
        OpaqueOrigin::AsyncFn => format!("the future of `{owner}`"),
        _ if alias_naming(cx, opaque).is_some() => format!("`{owner}`"),
        _ => format!("the `{}` of `{owner}`", phrase(cx, cx.identity(opaque))),
    }
}

pub(crate) fn culprit(cx: &Analysis<'_>, culprit: Culprit) -> String {
    match culprit {
        Culprit::Opaque(def) => opaque(cx, def),
        Culprit::Async(site) if is_async_fn_body(cx, site) => {
            format!("the future of `{}`", member_name(cx, site.owner))
        }
        Culprit::Async(site) => {
            let what = match expr_at(cx, site) {
                Some(Expr::Closure(_)) => "an async closure",
                Some(Expr::Async { .. }) => "an async block",
                Some(Expr::Await(_)) => "an `.await`",
                _ => "the future of an async callback",
            };
            format!("{what} in `{}`", member_name(cx, site.owner))
        }
        Culprit::Type(_, ty) => format!("`{}`", phrase(cx, ty)),
        Culprit::Misplaced(item) => format!("an `impl Trait` in `{}`", member_name(cx, item)),
    }
}

/// The function or alias that an opaque is written in, leading to the opaque.
pub(crate) fn owner_link(cx: &Analysis<'_>, opaque: DefId) -> Option<Link> {
    Some(Link { name: member_name(cx, cx.owner(opaque)), span: cx.item_span(opaque)? })
}

pub(crate) fn term(cx: &Analysis<'_>, item: DefId, ty: Ty) -> String {
    match param_index(ty) {
        Some(index) if ty.is_region() => lifetime(cx, item, index),
        _ => format!("`{}`", phrase(cx, ty)),
    }
}

/// "`'a`", or for an elided one "the lifetime of `text`".
pub(crate) fn lifetime(cx: &Analysis<'_>, owner: DefId, index: u32) -> String {
    let generics = cx.program.generics(owner);
    let name = generics.params.get(index as usize).map_or(ELIDED, |param| param.name.as_str());
    match input_with(cx, owner, index).filter(|_| name == ELIDED) {
        Some(input) => format!("the lifetime of `{input}`"),
        None => format!("`{name}`"),
    }
}

/// `'a` or `T`. An elided lifetime is told by its input: `'_ of text`.
pub(crate) fn param_label(cx: &Analysis<'_>, owner: DefId, index: u32) -> String {
    let generics = cx.program.generics(owner);
    let name = generics.params[index as usize].name.as_str();

    match input_with(cx, owner, index).filter(|_| name == ELIDED) {
        Some(input) => format!("{name} of {input}"),
        None => name.to_owned(),
    }
}

/// The name of the first of a function's inputs whose type has this lifetime.
fn input_with(cx: &Analysis<'_>, owner: DefId, lifetime: u32) -> Option<String> {
    let body = cx.program.body(owner).filter(|_| cx.program.item(owner).kind == ItemKind::Fn)?;
    let has_it = |input: Ty| parts(&[input], Flags::REGION_PARAM).any(|part| param_index(part) == Some(lifetime));
    match body[*body.params.get(cx.program.signature(owner).inputs.into_iter().position(has_it)?)?] {
        Pat::Binding { local, .. } => Some(body.locals[local.0 as usize].to_string()),
        _ => None,
    }
}

pub(crate) fn trait_name(cx: &Analysis<'_>, goal: Predicate) -> String {
    match goal.kind {
        PredicateKind::Trait(def) => cx.name(def),
        PredicateKind::Projection(def) => cx.name(cx.program.item(def).parent.unwrap_or(def)),
        _ => "a trait".to_owned(),
    }
}

/// "`a` → `b`", with the middle of a long one left out.
pub(crate) fn chain(names: Vec<String>) -> String {
    let names = Vec::from_iter(names.iter().map(|name| format!("`{name}`")));
    match &names[..] {
        [first @ .., _, last] if first.len() > 4 => [&first[..3], &["…".to_owned(), last.clone()]].concat().join(" → "),
        all => all.join(" → "),
    }
}

/// What a box leaves of a chain of awaits that is too deep.
pub(crate) fn depth_left(left: usize, limit: usize) -> String {
    if left > limit {
        format!("and another in the chain that is left, which is {left} deep")
    } else {
        format!("and no chain is over {left} deep")
    }
}

/// "a", "a and b", "a, b and c".
pub fn join(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    items.dedup();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
