//! `impl Future` becomes `impl Future + Send`, in a function or throughout a trait, and so does an associated type.

use std::path::Path;

use opaque_insight::items::{follows_a_trait, is_in_trait, own_bounds};
use opaque_insight::leaks::reliance::Reliance;
use opaque_insight::print::member_name;
use opaque_insight::prose::join;
use opaque_solver::{DefId, Kind, Lang, OpaqueOrigin, PredicateKind, Ty};
use opaque_typeck::Leak;
use ra_ap_syntax::AstNode;

use super::{bounds, desugar};
use crate::candidate::Candidate;
use crate::context::Context;
use crate::syntax::Edits;

/// `Send` whenever it leaks, and the other auto traits once a caller relies on them.
pub(super) fn of_leaks(cx: &Context<'_, '_>, opaque: DefId, here: &Path) -> Vec<Candidate> {
    if follows_a_trait(cx, opaque) {
        return Vec::new();
    }
    let reliance = Reliance::near(cx, opaque, here);
    let offer = |lang: Lang| {
        let auto_trait = cx.program.lang_item(lang)?;
        let is_relied_on = !reliance.on(cx, opaque, auto_trait).is_empty();
        let is_wanted = is_relied_on || (lang == Lang::Send && cx.origin(opaque) != OpaqueOrigin::AsyncFn);
        let leaks = || matches!(cx.engine(opaque).leak(cx.identity(opaque), cx.owner(opaque), lang), Leak::Yes);
        (is_wanted && leaks()).then(|| on_opaque(cx, opaque, auto_trait))?
    };
    [Lang::Send, Lang::Sync, Lang::Unpin].into_iter().filter_map(offer).collect()
}

/// Each is the opaque of a trait's method, and the auto trait that it lacks. An impl that writes its own bounds gets
/// the same promise; one with an `async fn` is held to the trait's.
pub(super) fn in_traits(cx: &Context<'_, '_>, mut lacking: Vec<(DefId, DefId)>) -> Option<Candidate> {
    lacking.retain(|&(opaque, _)| is_in_trait(cx, opaque));
    lacking.sort_by_cached_key(|&(opaque, _)| cx.item_span(opaque).map(|span| span.order()));
    lacking.dedup_by_key(|&mut (opaque, _)| opaque);
    let auto_trait = lacking.first()?.1;
    lacking.retain(|&(_, lacks)| lacks == auto_trait);
    let mut edits = Edits::default();
    for &(opaque, _) in &lacking {
        promise(cx, &mut edits, opaque, auto_trait)?;
        let of_impls = cx.engine(opaque).implementations(opaque).into_iter().filter_map(|(_, ty)| cx.as_opaque(ty));
        let is_silent = |&own: &DefId| {
            let promises = || own_bounds(cx, cx.identity(own)).any(|it| it.kind == PredicateKind::Trait(auto_trait));
            own != opaque && cx.origin(own) == OpaqueOrigin::Return && !promises()
        };
        of_impls.filter(is_silent).for_each(|own| _ = promise(cx, &mut edits, own, auto_trait));
    }
    let methods = join(lacking.iter().map(|&(opaque, _)| format!("`{}`", member_name(cx, cx.owner(opaque)))));
    cx.candidate(format!("promise `+ {}` in {methods}", cx.name(auto_trait)), edits)
}

pub(super) fn on_associated_type(cx: &Context<'_, '_>, ty: Ty, auto_trait: DefId) -> Option<Candidate> {
    let Kind::Projection(def) = ty.kind() else { return None };
    let item = (cx.is_local(def) && !cx.is_opaque(def)).then(|| cx.sources.item(def))??;
    let (name, mut edits) = (cx.source.path_from(auto_trait, def)?, Edits::default());
    bounds::add(&mut edits, item.syntax(), &name)?;
    cx.candidate(format!("promise `+ {name}` in `{}`", member_name(cx, def)), edits)
}

pub(super) fn on_opaque(cx: &Context<'_, '_>, opaque: DefId, auto_trait: DefId) -> Option<Candidate> {
    let mut edits = Edits::default();
    let title = promise(cx, &mut edits, opaque, auto_trait)?;
    cx.candidate(title, edits)
}

/// Gives a title for the edit.
fn promise(cx: &Context<'_, '_>, edits: &mut Edits<'_>, opaque: DefId, auto_trait: DefId) -> Option<String> {
    let name = cx.source.path_from(auto_trait, cx.owner(opaque))?;
    match cx.origin(opaque) {
        // No async code is `Unpin`, whatever is declared.
        OpaqueOrigin::AsyncFn if cx.is_lang(auto_trait, &[Lang::Unpin]) => None,
        OpaqueOrigin::AsyncFn => desugar::async_fn(cx, edits, opaque, &name)
            .map(|()| format!("return `impl Future + {name}` instead of `async`")),
        _ => bounds::add(edits, cx.impl_trait(opaque)?.syntax(), &name).map(|()| format!("declare `+ {name}`")),
    }
}
