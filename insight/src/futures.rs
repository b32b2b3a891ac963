//! The futures of an item, as its author sees them.
//!
//! An attribute macro such as `#[instrument]` or `#[async_trait]` moves the body of an `async fn` into an async block.
//! The outermost future then stands for the function, and that block for what the user wrote.

pub(crate) mod parts;

use opaque_solver::{DefId, Site, Ty};
use opaque_typeck::{Culprit, FutureContents, Instance};

use crate::analysis::Analysis;
use crate::items::{is_async_fn_body, is_closure};
use crate::print::{member_name, phrase};
use crate::{FutureKind, Span, prose, spans};

/// An `async fn` body, async block or async closure.
#[derive(Clone, Copy)]
pub struct FutureOf {
    pub site: Site,
    /// Its coroutine, in the terms of the item `within`.
    pub ty: Ty,
    pub within: DefId,
    /// For an instance of a generic one, what names it.
    pub instance: Option<Instance>,
}

impl FutureOf {
    pub fn contents(&self, cx: &Analysis<'_>) -> Result<FutureContents, opaque_solver::Gap> {
        cx.engine(self.within).contents(self.ty, self.within)
    }

    pub fn bytes(&self, cx: &Analysis<'_>) -> Option<u64> {
        cx.engine(self.within).size_of(self.ty, self.within).ok()
    }

    /// The outermost futures in the memory of one of its values.
    pub(crate) fn inside(&self, cx: &Analysis<'_>, value: Ty) -> Vec<FutureOf> {
        behind(cx, value, self.within).into_iter().map(|it| it.0).collect()
    }

    /// The block that has the code which the user wrote, if a macro has moved that, or else this future.
    pub fn as_written(self, cx: &Analysis<'_>) -> FutureOf {
        let has_blocks = || cx.engine(self.within).summary(self.site.owner).futures.len() > 1;
        let mut blocks = (has_blocks() && stands_for_function(cx, self.site)).then(|| {
            let values = self.contents(cx).ok().and_then(|it| it.largest_await()).map_or(Vec::new(), |it| it.saved);
            Vec::from_iter(values.iter().flat_map(|value| self.inside(cx, value.ty)))
        });
        let is_the_body = |it: &&mut FutureOf| {
            it.site.owner == self.site.owner && it.site > self.site && rewriting_macro(cx, it.site).is_some()
        };
        blocks.iter_mut().flatten().find(is_the_body).map_or(self, |block| block.as_written(cx))
    }
}

/// The outermost futures in the memory of a value, each with the number of types around it.
pub(crate) fn behind(cx: &Analysis<'_>, ty: Ty, within: DefId) -> Vec<(FutureOf, usize)> {
    let found = cx.engine(within).futures_inside(ty, within).into_iter();
    found.map(|it| (FutureOf { site: it.site, ty: it.ty, within, instance: None }, it.wrappers)).collect()
}

/// Each that has a coroutine of its own, outermost first.
pub(crate) fn all_in(cx: &Analysis<'_>, item: DefId) -> Vec<FutureOf> {
    let summary = cx.engine(item).summary(item);
    summary.futures.iter().map(|&(site, ty)| FutureOf { site, ty, within: item, instance: None }).collect()
}

/// Without the blocks that macros have put inside the future of the function.
pub(crate) fn written_in(cx: &Analysis<'_>, item: DefId) -> Vec<FutureOf> {
    let mut futures = all_in(cx, item).into_iter();
    futures.next().into_iter().chain(futures.filter(|it| rewriting_macro(cx, it.site).is_none())).collect()
}

/// Those of a generic function, for the arguments that a body gives it.
pub(crate) fn of_instance(cx: &Analysis<'_>, instance: Instance) -> Vec<FutureOf> {
    let instantiate = |generic: FutureOf| FutureOf {
        ty: generic.ty.subst(&instance.args),
        within: instance.site.owner,
        instance: Some(instance),
        ..generic
    };
    written_in(cx, instance.function).into_iter().map(instantiate).collect()
}

/// The attribute that made this block of the body of an `async fn`.
pub(crate) fn rewriting_macro(cx: &Analysis<'_>, block: Site) -> Option<String> {
    let is_in_expansion = cx.source.is_made_by_macro(block.owner) && !is_async_fn_body(cx, block);
    let attribute = is_in_expansion.then(|| spans::writing_macro(cx, block))?.filter(|it| it.name.starts_with('#'))?;
    cx.source.header(block.owner)?.async_keyword.map(|_| attribute.name)
}

pub(crate) fn stands_for_function(cx: &Analysis<'_>, site: Site) -> bool {
    is_async_fn_body(cx, site) || rewriting_macro(cx, site).is_some()
}

pub(crate) fn kind(cx: &Analysis<'_>, site: Site) -> FutureKind {
    match stands_for_function(cx, site) {
        true => FutureKind::AsyncFn,
        false if is_closure(cx, site) => FutureKind::AsyncClosure,
        false => FutureKind::AsyncBlock,
    }
}

/// "the future of `serve`", or for an instance "the future of `serve::<Tls>`".
pub(crate) fn title(cx: &Analysis<'_>, future: FutureOf) -> String {
    let plain = title_at(cx, future.site);
    let args = future.instance.iter().flat_map(|it| it.args).filter(|arg| !arg.is_region());
    match Vec::from_iter(args.map(|arg| phrase(cx, arg))).join(", ") {
        args if args.is_empty() => plain,
        args => format!("{}::<{args}>`", plain.trim_end_matches('`')),
    }
}

pub(crate) fn title_at(cx: &Analysis<'_>, site: Site) -> String {
    match stands_for_function(cx, site) {
        true => format!("the future of `{}`", member_name(cx, site.owner)),
        false => prose::culprit(cx, Culprit::Async(site)),
    }
}

/// Its `async` keyword.
pub(crate) fn span(cx: &Analysis<'_>, site: Site) -> Option<Span> {
    if !stands_for_function(cx, site) {
        return spans::head(cx, site);
    }
    let keyword = cx.source.header(site.owner).and_then(|it| Some(Span { range: it.async_keyword?, path: it.path }));
    keyword.or_else(|| cx.item_span(site.owner))
}
