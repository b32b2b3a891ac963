//! Async blocks and async closures. Their types have no name either, though no opaque hides them.

use std::path::Path;

use opaque_frontend::Target;
use opaque_solver::{DefId, Kind, Lang, Ty};
use opaque_typeck::body::Expr;

use crate::analysis::Analysis;
use crate::body_view::BodyView;
use crate::describe::{auto_traits, closures};
use crate::items::holds;
use crate::leaks::reliance::Reliance;
use crate::print::{self, member_name};
use crate::terms::gap_in;
use crate::{AsyncCode, Span, size};

/// At its `async` keyword or at a value of its type.
pub(super) fn at(cx: &Analysis<'_>, path: &Path, offset: usize) -> Option<(Span, AsyncCode)> {
    rewritten_async_fn(cx, path, offset).or_else(|| {
        let pointed = cx.source.pointed_at(path, offset)?;
        let Target::Node(site) = pointed.target else { return None };
        let ty = *cx.engine(site.owner).checked_body(site.owner).types.get(&site.node)?;
        Some((pointed.location.into(), of_type(cx, ty, site.owner)?))
    })
}

/// An `async fn` that a macro such as `#[async_trait]` has made a plain `fn` of, around an async block.
fn rewritten_async_fn(cx: &Analysis<'_>, path: &Path, offset: usize) -> Option<(Span, AsyncCode)> {
    let function = cx.source.item_at(path, offset)?;
    let keyword = Span { path: path.to_owned(), range: cx.source.header(function)?.async_keyword? };
    if !keyword.touches(&(offset..offset)) {
        return None;
    }
    let block = BodyView::of(cx, function).and_then(|view| {
        let outermost = view.exprs().find(|&id| matches!(view.body[id], Expr::Async { .. }))?;
        of_type(cx, view.ty(outermost)?, function)
    });
    let (name, output) = (member_name(cx, function), cx.program.signature(function).output);
    let is_returned = cx.program.lang_item(Lang::Future).is_some_and(|future| holds(cx, output, future, function));
    let code = match block {
        Some(block) if !is_returned => {
            AsyncCode { summary: format!("the future that a macro makes `{name}` run"), ..block }
        }
        block => AsyncCode {
            declared: print::type_text(cx, output).pretty,
            summary: format!("a macro makes `{name}` return this"),
            ..block.unwrap_or_default()
        },
    };
    Some((keyword, code))
}

fn of_type(cx: &Analysis<'_>, ty: Ty, within: DefId) -> Option<AsyncCode> {
    let noun = match ty.kind() {
        Kind::Coroutine(_) => "block",
        Kind::AsyncClosure(_) => "closure",
        _ => return None,
    };
    let owner = ty.closure_site()?.owner;
    Some(AsyncCode {
        declared: format!("impl {}", print::call_signature(cx, ty)),
        summary: format!("an async {noun} in `{}`", member_name(cx, owner)),
        captures: closures::in_type(cx, ty).into_iter().next().map(|closure| closure.captures).unwrap_or_default(),
        auto_traits: auto_traits::of(cx, ty, within, &Reliance::default()),
        size: cx.guarded(|| size::of(cx, ty, within)),
    })
    .filter(|_| gap_in(ty).is_none())
}
