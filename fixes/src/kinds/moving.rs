//! `async { .. }` becomes `async move { .. }`, or `{ let shared = shared.clone(); async move { .. } }`.

use opaque_insight::Span;
use opaque_insight::prose::join;
use opaque_solver::{Lang, Site};
use opaque_typeck::CaptureMode;
use opaque_typeck::body::{Expr, ExprId, LocalId};
use ra_ap_syntax::{AstNode, SyntaxKind, T};

use crate::candidate::{Alternatives, Candidate};
use crate::context::Body;
use crate::library;
use crate::proof::Intent;
use crate::syntax::{Edits, make};

/// For the async blocks and closures at a site, around it and in it.
pub(super) fn moves(body: &Body<'_, '_>, site: Site) -> Alternatives {
    let Some(start) = body.expr_at(site) else { return Vec::new() };
    let borrows = |&id: &ExprId| match &body.body[id] {
        Expr::Closure(closure) => !closure.is_move,
        other => matches!(other, Expr::Async { is_move: false, .. }),
    };
    let closures = body.ancestors(start).chain(body.within(start).skip(1)).filter(borrows);
    // A clone of a pointer leaves the last drop where it was, which a move does not.
    closures.flat_map(|id| [false, true].map(|clones_pointers| moved(body, id, clones_pointers))).flatten().collect()
}

fn moved(body: &Body<'_, '_>, closure: ExprId, clones_pointers: bool) -> Option<Candidate> {
    let (cx, written) = (body.cx, body.expr(closure)?);
    let (mut cloned, mut copies) = (Vec::new(), Vec::new());
    for capture in body.checked.captures.get(&closure.into())?.iter().filter(|it| it.mode != CaptureMode::ByValue) {
        let local = body.within(body.expr_at(capture.site)?).find_map(|id| body.local_at(id))?;
        let (ty, name) = (body.local_ty(local)?, body.written_name(local)?);
        let is_pointer = library::is_shared_pointer(cx, ty);
        if cloned.contains(&name) || !((clones_pointers && is_pointer) || is_needed_again(body, local, closure)) {
            continue;
        }
        // The change would be made to a copy, which the code after it would not see.
        if capture.mode == CaptureMode::ByMutRef {
            return None;
        }
        if !body.is_copy(ty) && (is_pointer || !body.is_copy(capture.ty)) {
            copies.extend((!is_pointer).then(|| format!("`{name}`")));
            cloned.push(Some(name).filter(|_| body.implements(ty, Lang::Clone))?);
        }
    }
    let mut edits = Edits::default();
    let mut parts = written.syntax().children_with_tokens();
    let after_keywords = parts.find(|it| matches!(it.kind(), SyntaxKind::PARAM_LIST | SyntaxKind::STMT_LIST))?;
    edits.insert_before(after_keywords, [make::token("move"), make::space(" ")]);
    let is_async = written.syntax().children_with_tokens().any(|it| it.kind() == T![async]);
    let mut title = format!("make it `{}`", if is_async { "async move" } else { "move" });
    if !cloned.is_empty() {
        let clones: String = cloned.iter().map(|name| format!("let {name} = {name}.clone(); ")).collect();
        edits.wrap(&written, format!("{{ {clones}$0 }}"));
        title += &format!(", with a clone of {}", join(cloned.iter().map(|name| format!("`{name}`"))));
    }
    let candidate = cx.candidate(title, edits)?.with_intent(Intent::Moves);
    Some(candidate.guessed_if(!copies.is_empty(), format!("it would work on a copy of {}", join(copies.clone()))))
}

/// Whether a local is used after a closure is made, or that happens more than once in the local's life.
fn is_needed_again(body: &Body<'_, '_>, local: LocalId, closure: ExprId) -> bool {
    let start = |span: Option<Span>| span.map(|span| span.range.start);
    let declared = body.binding(local).and_then(|pat| start(body.span(pat)));
    let repeats =
        |id: ExprId| matches!(body.body[id], Expr::Loop(_) | Expr::Closure(_)) && start(body.span(id)) > declared;
    let is_later = |id: ExprId| !body.is_within(id, closure) && id.0 > closure.0;
    body.ancestors(closure).skip(1).any(repeats) || body.uses(local).any(is_later)
}
