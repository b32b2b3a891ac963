//! The closures and async blocks in a type, with what they capture.

use opaque_solver::{Kind, Ty};
use opaque_typeck::CaptureMode;

use crate::analysis::Analysis;
use crate::items::is_async_fn_body;
use crate::print::{self, phrase};
use crate::terms::written_parts;
use crate::{Closure, Link, Span};

/// How many of a hidden type's closures are described.
const CLOSURES: usize = 16;

pub(crate) fn in_type(cx: &Analysis<'_>, hidden: Ty) -> Vec<Closure> {
    let describe = |ty: Ty| {
        let site = ty.closure_site().filter(|&site| !is_async_fn_body(cx, site))?;
        let owner_args = &ty.args().as_slice()[if matches!(ty.kind(), Kind::Coroutine(_)) { 2 } else { 3 }..];
        let checked = cx.engine(site.owner).checked_body(site.owner);
        let captures = checked.captures.get(&site.node).into_iter().flatten().map(|capture| {
            let borrow = match capture.mode {
                CaptureMode::ByRef => "&",
                CaptureMode::ByMutRef => "&mut ",
                CaptureMode::ByValue => "",
            };
            format!("{borrow}{}: {borrow}{}", capture.name, phrase(cx, capture.ty.subst(owner_args)))
        });
        let name = Link { name: phrase(cx, ty), span: cx.source.closure_head(site).map(Span::from)? };
        Some(Closure { name, signature: print::call_signature(cx, ty), captures: captures.collect() })
    };
    written_parts(hidden).filter_map(describe).take(CLOSURES).collect()
}
