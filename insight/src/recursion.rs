//! The calls by which a hidden type comes to contain itself.

use opaque_solver::{DefId, Flags, ItemKind, Lang};
use opaque_typeck::body::{Expr, ExprId};
use rustc_hash::FxHashSet;

use crate::body_view::BodyView;
use crate::definers;
use crate::items::{container, trait_item};
use crate::terms::parts;

/// The calls and function paths that give an opaque of this body, or one that leads back to it.
pub fn calls(body: &BodyView<'_, '_>) -> Vec<ExprId> {
    let own = body.cx.engine(body.owner).definable(body.owner);
    let leads_back = |&id: &ExprId| called(body, id).into_iter().any(|opaque| leads_to(body, opaque, &own));
    body.exprs().filter(leads_back).collect()
}

/// Whether a value goes straight into `Box::pin`.
pub fn is_boxed(body: &BodyView<'_, '_>, id: ExprId) -> bool {
    let pointer = body.parent(id).and_then(|it| body.ty(it)?.args().first()?.def());
    pointer.is_some_and(|def| body.cx.is_lang(def, &[Lang::Box]))
}

/// Whether a call is of this very function, and no path through the body avoids it.
pub fn is_unconditional(body: &BodyView<'_, '_>, call: ExprId) -> bool {
    let is_direct = called(body, call).into_iter().any(|opaque| body.cx.owner(opaque) == body.owner);
    let branches = |id: ExprId| {
        matches!(body.body[id], Expr::If { .. } | Expr::Loop(_) | Expr::Logical { .. } | Expr::Closure(_))
            || matches!(body.body[id], Expr::Match { scrutinee, .. } if !body.is_within(call, scrutinee))
    };
    let may_leave_first = body.exprs().any(|id| id.0 < call.0 && matches!(body.body[id], Expr::Return(_)));
    let is_generic = !body.cx.program.generics(body.owner).params.iter().all(|param| param.is_lifetime());
    let has_same_arguments = || {
        let identity = |opaque| body.cx.identity(opaque).erase_regions();
        body.ty(call).is_some_and(|ty| ty.def().is_some_and(|def| ty.erase_regions() == identity(def)))
    };
    is_direct && !may_leave_first && !body.ancestors(call).any(branches) && (!is_generic || has_same_arguments())
}

/// The opaques in the signature of the function that `id` calls, or passes on by its path.
fn called(body: &BodyView<'_, '_>, id: ExprId) -> Vec<DefId> {
    let is_callee =
        || body.parent(id).is_some_and(|it| matches!(body.body[it], Expr::Call { callee, .. } if callee == id));
    let is_path = matches!(body.body[id], Expr::Path(_)) && !is_callee();
    let Some(function) = (if is_path { body.function_at(id) } else { body.callee(id) }) else { return Vec::new() };
    let cx = body.cx;
    if is_path || container(cx, function, ItemKind::Trait).is_none() {
        return cx.program.declared_opaques(function).to_vec();
    }
    // A trait's method gives the impl's opaque, which only the call's type tells.
    let opaques = parts(body.ty(id).as_slice(), Flags::ALIAS).filter_map(|part| cx.as_opaque(part));
    opaques.filter(|&opaque| trait_item(cx, cx.owner(opaque)) == Some(function)).collect()
}

fn leads_to(body: &BodyView<'_, '_>, start: DefId, goals: &[DefId]) -> bool {
    let krate = body.cx.program.item(body.owner).krate;
    let (mut pending, mut seen) = (vec![start], FxHashSet::default());
    while let Some(opaque) = pending.pop() {
        if goals.contains(&opaque) {
            return true;
        }
        // Another crate cannot name an opaque of this one.
        if body.cx.program.item(opaque).krate == krate && seen.insert(opaque) {
            for view in definers::bodies(body.cx, opaque).into_iter().filter_map(|item| BodyView::of(body.cx, item)) {
                pending.extend(view.exprs().flat_map(|id| called(&view, id)));
            }
        }
    }
    false
}
