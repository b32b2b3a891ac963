//! `Fn(&T) -> Fut` becomes `AsyncFn(&T) -> R`, since one `Fut` cannot borrow from each call, and the closures that are
//! passed to it become async closures.

use opaque_insight::dependents;
use opaque_insight::print::{member_name, phrase};
use opaque_insight::terms::parts;
use opaque_project::Behaviour;
use opaque_solver::{DefId, Flags, Kind, Lang, PredicateKind, Site, Ty};
use opaque_typeck::body::{Expr, ExprId};
use ra_ap_syntax::ast::{self, HasGenericParams};
use ra_ap_syntax::{AstNode, Direction, SyntaxKind, SyntaxNode, T};

use super::bounds;
use crate::candidate::Alternatives;
use crate::context::{Body, Context};
use crate::syntax::{Edits, is_space, make};

/// For the calls at a site and around it.
pub(super) fn async_callbacks(body: &Body<'_, '_>, site: Site) -> Alternatives {
    let cx = body.cx;
    let Some(start) = body.expr_at(site).filter(|_| cx.has_rust(Behaviour::AsyncClosures)) else { return Vec::new() };
    let of_call = |call: ExprId| {
        let (function, mut edits) = (body.callee(call).filter(|&it| cx.is_local(it))?, Edits::default());
        let (position, bound) = take_async_fn(cx, &mut edits, function)?;
        for caller in dependents::items_naming(cx, function).into_iter().filter_map(|item| cx.body(item)) {
            let calls = caller.exprs().filter(|&id| caller.callee(id) == Some(function));
            for passed in calls.filter_map(|id| argument(&caller, id, position)) {
                make_async(&caller, &mut edits, passed);
            }
        }
        cx.candidate(format!("take an `{bound}` in `{}`", member_name(cx, function)), edits)
    };
    let of_closure = |id| {
        let mut edits = Edits::default();
        make_async(body, &mut edits, id)?;
        cx.candidate("make it an async closure", edits)
    };
    let near = || body.ancestors(start).chain(body.within(start).skip(1));
    near().filter_map(of_call).chain(near().filter_map(of_closure)).collect()
}

fn argument(body: &Body<'_, '_>, call: ExprId, position: usize) -> Option<ExprId> {
    match &body.body[call] {
        Expr::Call { args, .. } => args.get(position).copied(),
        Expr::MethodCall { args, .. } => args.get(position.checked_sub(1)?).copied(),
        _ => None,
    }
}

/// `|x| async move { .. }` becomes `async |x| { .. }`, and `|x| call(x)` becomes `async |x| call(x).await`.
fn make_async(body: &Body<'_, '_>, edits: &mut Edits<'_>, id: ExprId) -> Option<()> {
    let Expr::Closure(closure) = &body.body[id] else { return None };
    let written: ast::ClosureExpr = body.syntax(id).filter(|_| !closure.is_async)?;
    let results: Vec<_> =
        body.results(Some(id)).into_iter().map(|it| Some((it, body.expr(it)?))).collect::<Option<_>>()?;
    let mut parts = written.syntax().children_with_tokens();
    let start = parts.find(|it| matches!(it.kind(), T![move] | SyntaxKind::PARAM_LIST))?;
    edits.insert_before(start, [make::token("async"), make::space(" ")]);
    for (result, expr) in results {
        if result == closure.body && matches!(body.body[result], Expr::Async { .. }) {
            let keywords = expr.syntax().children_with_tokens().take_while(|it| it.kind() != SyntaxKind::STMT_LIST);
            keywords.for_each(|keyword| edits.delete(keyword));
        } else {
            super::awaiting::postfix(edits, &expr, ".await");
        }
    }
    Some(())
}

/// Edits a function whose callback returns a future. Gives the callback's position, and its new trait.
fn take_async_fn(cx: &Context<'_, '_>, edits: &mut Edits<'_>, def: DefId) -> Option<(usize, String)> {
    let (callback, future) = future_returning_callback(cx, def)?;
    let has_it = |input: Ty| parts(&[input], Flags::TYPE_PARAM).any(|part| part == callback);
    let position = cx.program.signature(def).inputs.into_iter().position(has_it)?;
    let (function, name) = (cx.function(def)?, phrase(cx, future));
    let is_of_future = |declaration: &SyntaxNode| bounds::subject(declaration).as_ref() == Some(&name);
    let of_future: Vec<SyntaxNode> = bounds::declarations(function.syntax()).into_iter().filter(is_of_future).collect();
    let output = of_future.iter().flat_map(SyntaxNode::descendants).find_map(|it| ast::AssocTypeArg::cast(it)?.ty())?;

    let returns_it =
        |it: &ast::PathSegment| it.ret_type().and_then(|it| it.ty()).is_some_and(|ty| ty.to_string() == name);
    let bound = function.syntax().descendants().filter_map(ast::PathSegment::cast).find(returns_it)?;
    let (call_trait, arrow) = (bound.name_ref()?, bound.ret_type()?);
    let is_edited = |node: &SyntaxNode| node.ancestors().any(|it| it == *arrow.syntax() || of_future.contains(&it));
    let mut mentions = function.syntax().descendants().filter_map(ast::NameRef::cast).filter(|it| it.text() == name);
    if !mentions.all(|it| is_edited(it.syntax())) {
        return None;
    }
    let async_trait = format!("Async{call_trait}");
    edits.replace(&call_trait, &make::name_ref(&async_trait)?);
    if output.to_string() == "()" {
        arrow.syntax().prev_sibling_or_token().into_iter().filter(is_space).for_each(|space| edits.delete(space));
        edits.delete(arrow.syntax());
    } else {
        edits.replace(&arrow.ty()?, &output);
    }
    let params = function.generic_param_list()?;
    if remove_from(edits, params.syntax(), &of_future) {
        edits.delete(params.syntax());
    }
    if let Some(clause) = function.where_clause().filter(|it| remove_from(edits, it.syntax(), &of_future)) {
        clause.syntax().prev_sibling_or_token().into_iter().filter(is_space).for_each(|space| edits.delete(space));
        edits.delete_with_space(clause.syntax());
        function.body().into_iter().for_each(|block| edits.insert_before(block.syntax(), [make::space(" ")]));
    }
    Some((position, async_trait))
}

/// `F` and `Fut`, where `F: Fn(..) -> Fut` and `Fut: Future`.
fn future_returning_callback(cx: &Context<'_, '_>, function: DefId) -> Option<(Ty, Ty)> {
    let clauses = cx.program.predicates(function);
    let is_future = |ty: Ty| {
        let bounds = clauses.iter().filter(|it| it.args.first() == Some(&ty));
        bounds.into_iter().any(|it| matches!(it.kind, PredicateKind::Trait(def) if cx.is_lang(def, &[Lang::Future])))
    };
    clauses.iter().find_map(|clause| {
        let PredicateKind::Projection(def) = clause.kind else { return None };
        let (callback, output) = (clause.self_ty(), *clause.args.last()?);
        let is_call = cx.is_lang(cx.program.item(def).parent?, &[Lang::FnOnce]);
        (is_call && matches!(output.kind(), Kind::Param(_)) && is_future(output)).then_some((callback, output))
    })
}

/// Takes elements out of a list, with their commas. If none would stay, it does nothing and returns true.
fn remove_from(edits: &mut Edits<'_>, list: &SyntaxNode, removed: &[SyntaxNode]) -> bool {
    let Some(last_kept) = list.children().filter(|it| !removed.contains(it)).last() else { return true };
    for element in list.children().filter(|it| removed.contains(it)) {
        let direction = if element.index() < last_kept.index() { Direction::Next } else { Direction::Prev };
        let separators = element.siblings_with_tokens(direction).skip(1).take_while(|it| it.as_token().is_some());
        separators.for_each(|separator| edits.delete(separator));
        edits.delete(element);
    }
    false
}
