//! `show(*count.lock()).await` becomes `let value = *count.lock(); show(value).await`, since a temporary lives to the
//! end of its statement.

use opaque_insight::body_view::children;
use opaque_insight::terms::held_parts;
use opaque_solver::{Mutability, Ty};
use opaque_typeck::body::{Expr, ExprId};
use ra_ap_syntax::AstNode;

use crate::candidate::Alternatives;
use crate::context::Body;
use crate::proof::Intent;
use crate::syntax::{Edits, make};

pub(super) fn endings(body: &Body<'_, '_>, temporary: ExprId, suspension: ExprId) -> Alternatives {
    let Some(value) = detached_value(body, temporary, suspension) else {
        // As in `list.lock().unwrap().push(fetch().await)`.
        let tried = body.ancestors(suspension).nth(2).filter(|&around| body.tried(around) == Some(suspension));
        let awaited = Some(tried.unwrap_or(suspension)).filter(|&it| !body.is_within(temporary, it));
        let edits = awaited.and_then(|awaited| hoisted(body, awaited, "value"));
        return Vec::from_iter(edits.and_then(|it| body.cx.candidate("await first, in a statement of its own", it)));
    };
    // Where the rest of the call does work too, the temporary must last until the future is made.
    let future = awaited(body, suspension).filter(|&it| it != value && body.is_within(value, it));
    let values = [(value, "value")].into_iter().chain(future.map(|it| (it, "future")));
    let edits = values.flat_map(|(id, stem)| [hoisted(body, id, stem), in_own_block(body, id, stem)]).flatten();
    let title = "end the temporary's life before the `.await`, with a `let`";
    let candidates = edits.filter_map(|edits| body.cx.candidate(title, edits));
    candidates.map(|it| it.with_intent(Intent::EndsEarly(vec![temporary.into()]))).collect()
}

pub(super) fn awaited(body: &Body<'_, '_>, suspension: ExprId) -> Option<ExprId> {
    let Expr::Await(future) = body.body[suspension] else { return None };
    body.is_call(future).then_some(future)
}

fn hoisted(body: &Body<'_, '_>, value: ExprId, stem: &str) -> Option<Edits<'static>> {
    let (name, written) = (body.fresh_name(stem), body.expr(value).filter(|_| is_unconditional(body, value))?);
    let (around, mut edits) = (body.statement_around(value)?, Edits::default());
    let statement = make::statement(&format!("let {name} = $0;"), &[written.syntax()])?;
    edits.insert_before(&around, [make::element(&statement), body.cx.sources.gap_like(&around)]);
    edits.replace(&written, &make::expr(&name, &[])?);
    Some(edits)
}

fn in_own_block(body: &Body<'_, '_>, value: ExprId, stem: &str) -> Option<Edits<'static>> {
    let (name, mut edits) = (body.fresh_name(stem), Edits::default());
    edits.wrap(&body.expr(value)?, format!("{{ let {name} = $0; {name} }}"));
    Some(edits)
}

/// The smallest expression around `inner` whose value borrows nothing, if it is complete before the `.await`.
pub(super) fn detached_value(body: &Body<'_, '_>, inner: ExprId, suspension: ExprId) -> Option<ExprId> {
    let held = body.ty(inner)?;
    let is_detached = |&id: &ExprId| {
        let is_used_in_place = body.parent(id).is_some_and(|parent| match body.body[parent] {
            Expr::MethodCall { receiver: base, .. } | Expr::Field { base, .. } | Expr::Index { base, .. } => base == id,
            Expr::Assign { target, .. } | Expr::CompoundAssign { target, .. } => target == id,
            Expr::Borrow { mutability, .. } => mutability == Mutability::Mut,
            ref other => matches!(other, Expr::Deref(_)),
        });
        let is_place = matches!(body.body[id], Expr::Deref(_) | Expr::Field { .. } | Expr::Index { .. });
        let is_free = |ty: Ty| !may_borrow(ty) && held_parts(ty).all(|part| part != held) && ty != Ty::unit();
        let can_be_read = |ty: Ty| !is_place || (!is_used_in_place && body.is_copy(ty));
        body.ty(id).is_some_and(|ty| is_free(ty) && can_be_read(ty)) && body.expr(id).is_some()
    };
    let is_an_operand = |&id: &ExprId| {
        let is_own_block = matches!(body.body[id], Expr::Block { .. }) && body.written(id).is_some();
        !body.is_within(suspension, id) && !is_own_block && !matches!(body.body[id], Expr::Let { .. })
    };
    body.ancestors(inner).skip(1).take_while(is_an_operand).find(is_detached)
}

/// Whether `id` runs once each time its statement does.
pub(super) fn is_unconditional(body: &Body<'_, '_>, id: ExprId) -> bool {
    for (inner, outer) in body.ancestors(id).zip(body.ancestors(id).skip(1)) {
        match &body.body[outer] {
            Expr::Block { .. } if body.written(outer).is_some() => return true,
            Expr::Loop(_) | Expr::Closure(_) | Expr::Async { .. } => return false,
            branching @ (Expr::If { .. } | Expr::Match { .. } | Expr::Logical { .. })
                if children(branching)[0] != inner =>
            {
                return false;
            }
            _ => {}
        }
    }
    false
}

pub(super) fn may_borrow(ty: Ty) -> bool {
    held_parts(ty).any(|part| part.is_region() || part.is_unknown())
}
