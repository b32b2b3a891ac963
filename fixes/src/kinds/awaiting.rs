//! `load().unwrap()` becomes `load().await.unwrap()`, `spawn(job)` becomes `spawn(job())`, and an `.await` of what is no
//! future goes.

use opaque_solver::{Kind, Node, Site, Ty};
use opaque_typeck::body::{Expr, ExprId};
use ra_ap_syntax::ast::prec::ExprPrecedence;
use ra_ap_syntax::{AstNode, T, ast};

use crate::candidate::{Alternatives, Candidate};
use crate::context::Body;
use crate::proof::Intent;
use crate::syntax::{Edits, make};

/// How many of the futures nearest to a problem are tried.
const FUTURES: usize = 3;

pub(super) fn add_await(body: &Body<'_, '_>, site: Site, future: Ty) -> Alternatives {
    let here = body.cx.span(site).map_or(0, |span| span.range.start);
    let rank = |id: ExprId| {
        let is_branching = matches!(body.body[id], Expr::Block { .. } | Expr::If { .. } | Expr::Match { .. });
        let is_it = body.ty(id)?.kind() == future.kind() && !is_branching && !body.is_awaited(id);
        let is_inside = body.expr_at(site).is_some_and(|outer| body.is_within(id, outer));
        Some((!is_inside, body.written(id).filter(|_| is_it)?.range.start.abs_diff(here), id.0))
    };
    let mut futures = Vec::from_iter(body.exprs().filter_map(rank));
    futures.sort_unstable();
    let awaited = |&(.., id): &(bool, usize, u32)| {
        let (id, mut edits) = (ExprId(id), Edits::default());
        postfix(&mut edits, &body.expr(id)?, ".await");
        let is_stored = body.lets().any(|(_, value)| value == id) && site.node != id.into();
        let candidate = body.cx.candidate("add `.await`", edits)?.with_intent(Intent::Awaits);
        Some(candidate.guessed_if(is_stored, "the future would run where it is made, and not where it is used"))
    };
    futures.iter().take(FUTURES).filter_map(awaited).collect()
}

pub(super) fn for_no_future(body: &Body<'_, '_>, site: Site, ty: Ty, is_awaited: bool) -> Option<Candidate> {
    let (at, mut edits) = (body.expr_at(site)?, Edits::default());
    if let Kind::FnDef(_) | Kind::Closure(_) | Kind::AsyncClosure(_) = ty.kind() {
        let function = body.within(at).find(|&id| body.ty(id).is_some_and(|it| it.kind() == ty.kind()))?;
        postfix(&mut edits, &body.expr(function)?, "()");
        return Some(body.cx.candidate("call it", edits)?.guessed_if(true, "it would be called once, right here"));
    }
    let written: ast::AwaitExpr = body.syntax(at).filter(|_| is_awaited && matches!(site.node, Node::Expr(_)))?;
    edits.replace(&written, &written.expr()?);
    Some(body.cx.candidate("remove `.await`", edits)?.with_intent(Intent::Awaits))
}

pub(super) fn make_function_async(body: &Body<'_, '_>) -> Option<Candidate> {
    let (function, mut edits) = (body.cx.function(body.owner)?, Edits::default());
    let mut parts = function.syntax().children_with_tokens();
    let qualifier = parts.find(|it| matches!(it.kind(), T![unsafe] | T![fn] | ra_ap_syntax::SyntaxKind::ABI))?;
    edits.insert_before(qualifier, [make::token("async"), make::space(" ")]);
    let candidate = body.cx.candidate("make the function `async`", edits)?;
    Some(candidate.guessed_if(true, "a call of it would do nothing until it is awaited"))
}

pub(super) fn postfix(edits: &mut Edits<'_>, expr: &ast::Expr, operator: &str) {
    let binds_loosely = expr.precedence().needs_parentheses_in(ExprPrecedence::Postfix);
    edits.wrap(expr, format!("{}{operator}", if binds_loosely { "($0)" } else { "$0" }));
}
