//! `Ok(())` becomes `Ok::<_, E>(())` in an async block, whose error type `?` converts to and so does not determine.

use opaque_insight::print;
use opaque_insight::terms::gap_in;
use opaque_solver::{Kind, Site, Ty};
use opaque_typeck::body::{Expr, ExprId};
use ra_ap_syntax::{AstNode, ast};

use super::annotate::{add_turbofish, with_holes};
use crate::candidate::Candidate;
use crate::context::Body;
use crate::syntax::{Edits, make};

/// For the async block or closure at a problem. Where all its `?`s give one type, that is no guess.
pub(super) fn annotations(body: &Body<'_, '_>, site: Site) -> Vec<Candidate> {
    let Some((block, errors)) = fallible_block_at(body, site) else { return Vec::new() };
    let ok = body.results(Some(block)).into_iter().rfind(|&id| body.constructed_variant(id) == Some("Ok"));
    let annotate = |(error, is_guess): (String, bool)| {
        let mut edits = Edits::default();
        add_turbofish(&mut edits, &body.expr(ok?)?, &format!("::<_, {error}>"))?;
        let candidate = body.cx.candidate(format!("annotate as `Ok::<_, {error}>`"), edits)?;
        Some(candidate.guessed_if(is_guess, "the errors have several types"))
    };
    likely_errors(body, &errors).into_iter().filter_map(annotate).collect()
}

/// For a block that uses `?` and ends with no value.
pub(super) fn end_with_ok(body: &Body<'_, '_>, site: Site) -> Vec<Candidate> {
    let end_with = |block: ExprId, error: &str| {
        let inside = body.inside(Some(block));
        let written: ast::BlockExpr = body.syntax(inside).or_else(|| body.syntax(block))?;
        let last = written.stmt_list().filter(|_| body.arms(inside).is_empty())?.syntax().last_child()?;
        let (ok, mut edits) = (format!("Ok::<(), {error}>(())"), Edits::default());
        let value = make::element(&make::expr(&ok, &[])?);
        edits.insert_after(super::block::end_of_line(&last), [body.cx.sources.gap_like(&last), value]);
        let candidate = body.cx.candidate(format!("end the block with `{ok}`"), edits)?;
        Some(candidate.guessed_if(true, "nothing may look at the error that it then gives"))
    };
    let Some((block, errors)) = fallible_block_at(body, site) else { return Vec::new() };
    likely_errors(body, &errors).iter().filter_map(|(error, _)| end_with(block, error)).collect()
}

/// The nearest async block or closure that has a `?`, and the error types that its `?`s meet.
fn fallible_block_at(body: &Body<'_, '_>, site: Site) -> Option<(ExprId, Vec<Ty>)> {
    let start = body.expr_at(site).or_else(|| body.lets().find(|&(pat, _)| site.node == pat.into()).map(|it| it.1))?;
    let errors_of = |block: ExprId| {
        let own = body.within(block).filter(|&id| body.enclosing_closure(id) == Some(block));
        let mut errors = Vec::new();
        for error in own.filter_map(|id| body.ty(body.tried(id)?)?.args().get(1).copied()) {
            errors.extend(Some(error).filter(|error| !errors.contains(error)));
        }
        (!errors.is_empty() && block != body.body.root).then_some((block, errors))
    };
    let is_block = |&id: &ExprId| matches!(body.body[id], Expr::Async { .. } | Expr::Closure(_));
    body.ancestors(start).chain(body.within(start)).filter(is_block).find_map(errors_of)
}

/// As code, each with whether it is a guess.
fn likely_errors(body: &Body<'_, '_>, met: &[Ty]) -> Vec<(String, bool)> {
    let (cx, owner) = (body.cx, body.owner);
    let code = |ty: Ty| print::code(cx, with_holes(cx, ty), owner).filter(|_| gap_in(ty).is_none());
    if let Some(only) = met.first().filter(|_| met.len() == 1).and_then(|&ty| code(ty)) {
        return vec![(only, false)];
    }
    let output = body.ty(body.inside(Some(body.body.root))).filter(|ty| matches!(ty.kind(), Kind::Adt(_)));
    let of_function = output.and_then(|ty| ty.args().get(1).copied());
    let boxed =
        cx.box_path(owner).map(|boxed| format!("{boxed}<dyn {}::error::Error + Send + Sync>", cx.std_root(owner)));
    of_function.iter().chain(met).filter_map(|&ty| code(ty)).chain(boxed).map(|code| (code, true)).collect()
}
