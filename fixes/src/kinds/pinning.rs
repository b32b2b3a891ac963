//! A future or stream that must be `Unpin` becomes `pin!(it)` or `Box::pin(it)`, and so does a call by which a future
//! would contain itself.

use opaque_insight::recursion;
use opaque_insight::terms::held_parts;
use opaque_solver::{Mutability, Site, Ty};
use opaque_typeck::body::{Expr, ExprId, LocalId, Pat};
use ra_ap_syntax::{AstNode, ast};

use crate::candidate::{Alternatives, Candidate};
use crate::context::Body;
use crate::syntax::{Edits, make};

/// How many of the values nearest to a problem are tried.
const VALUES: usize = 4;

/// `unpinned` leads from the type that must be `Unpin` to the part of it that is not.
pub(super) fn pinnings(body: &Body<'_, '_>, site: Site, unpinned: &[Ty]) -> Vec<Alternatives> {
    let (cx, here) = (body.cx, body.cx.span(site).map_or(0, |span| span.range.start));
    let rank = |id: ExprId| {
        let ty = body.ty(id).filter(|ty| ty.pointee().is_none())?.erase_regions();
        let depth = unpinned.iter().position(|it| it.erase_regions() == ty)?;
        let is_branching = matches!(body.body[id], Expr::Block { .. } | Expr::If { .. } | Expr::Match { .. });
        let place = body.written(id).filter(|_| !is_branching)?;
        Some((depth, place.range.start.abs_diff(here), id.0))
    };
    let mut values: Vec<_> = body.exprs().filter_map(rank).collect();
    values.sort_unstable();
    let nearest = || values.iter().take(VALUES).map(|&(.., id)| ExprId(id));
    let in_place = format!("{}::pin::pin!($0)", cx.std_root(body.owner));
    let mut fixes = vec![nearest().filter_map(|id| pinned(body, id, "pin!", &in_place)).collect()];
    if let Some(boxed) = boxing(body) {
        // Values that meet in a collection, or in the arms of a `match`, must go on having one type.
        let all_like = |value: ExprId| {
            let alike = body.exprs().filter(|&id| body.is_call(id) && body.ty(id) == body.ty(value));
            wrap_all(body, alike, &boxed, "pin each with `Box::pin`")
        };
        let singly = nearest().filter_map(|id| pinned(body, id, "Box::pin", &boxed));
        fixes.push(singly.chain(nearest().filter_map(all_like)).collect());
    }
    fixes
}

pub(super) fn box_recursive_calls(body: &Body<'_, '_>) -> Alternatives {
    let mut calls = recursion::calls(body);
    calls.retain(|&id| body.is_call(id) && !recursion::is_boxed(body, id));
    // Boxing this would turn an error into a stack overflow.
    if calls.iter().any(|&id| recursion::is_unconditional(body, id)) {
        return Vec::new();
    }
    let awaited = calls.iter().copied().filter(|&id| body.is_awaited(id)).collect();
    let boxed = |calls: Vec<ExprId>| wrap_all(body, calls, &boxing(body)?, "box the recursive call with `Box::pin`");
    [awaited, calls].into_iter().filter_map(boxed).collect()
}

fn boxing(body: &Body<'_, '_>) -> Option<String> {
    Some(format!("{}::pin($0)", body.cx.box_path(body.owner)?))
}

fn wrap_all(
    body: &Body<'_, '_>,
    values: impl IntoIterator<Item = ExprId>,
    template: &str,
    title: &str,
) -> Option<Candidate> {
    let mut edits = Edits::default();
    values.into_iter().try_for_each(|id| body.expr(id).map(|it| edits.wrap(&it, template)))?;
    body.cx.candidate(title, edits)
}

fn pinned(body: &Body<'_, '_>, value: ExprId, name: &str, template: &str) -> Option<Candidate> {
    let title = format!("pin it with `{name}`");
    let initialized = || body.lets().find(|&(_, it)| it == value).and_then(|(pat, _)| body.bound_by(pat));
    match body.local_at(value).or_else(initialized) {
        Some(local) => body.cx.candidate(title, pinned_local(body, local, template)?),
        None => wrap_all(body, [value], template, &title),
    }
}

fn pinned_local(body: &Body<'_, '_>, local: LocalId, template: &str) -> Option<Edits<'static>> {
    let binding = body.binding(local)?;
    let Pat::Binding { is_mut, .. } = body.body[binding] else { return None };
    let is_borrowed_mutably = |id| {
        body.parent(id).is_some_and(|parent| match body.body[parent] {
            Expr::MethodCall { receiver, .. } => {
                receiver == id && body.ty(parent).is_none_or(|ty| held_parts(ty).any(Ty::is_region))
            }
            ref other => matches!(other, Expr::Borrow { mutability: Mutability::Mut, .. }),
        })
    };
    let needs_mut = is_mut || body.uses(local).any(is_borrowed_mutably);
    let (declared, mut edits): (ast::IdentPat, _) = (body.syntax(binding)?, Edits::default());
    if let Some(value) = body.initializer(local) {
        // A later value goes through the same pin.
        let mut values = [value].into_iter().chain(body.uses(local).filter_map(|id| body.assigned_to(id)));
        values.try_for_each(|id| body.expr(id).map(|it| edits.wrap(&it, template)))?;
        if needs_mut && !is_mut {
            edits.insert_before(declared.syntax(), [make::token("mut"), make::space(" ")]);
        }
        return Some(edits);
    }
    // A parameter, or a part of a pattern, is pinned at the start of its scope, so that it keeps its turn to be dropped.
    let holds_all = |&block: &ExprId| {
        let starts_later =
            body.span(block).zip(body.span(binding)).is_some_and(|(it, own)| it.range.start > own.range.start);
        starts_later
            && matches!(body.body[block], Expr::Block { .. })
            && body.uses(local).all(|id| body.is_within(id, block))
    };
    let blocks = body.ancestors(body.uses(local).next()?).filter(holds_all);
    let first = match blocks.filter_map(|id| body.syntax::<ast::BlockExpr>(id)).last() {
        Some(block) if body.statement_around(binding).is_none_or(|it| !ast::LetStmt::can_cast(it.kind())) => {
            block.stmt_list()?.syntax().first_child()?
        }
        _ => body.statement_around(binding)?.next_sibling()?,
    };
    let (name, mutable) = (body.written_name(local)?, if needs_mut { "mut " } else { "" });
    let statement = make::statement(&format!("let {mutable}{name} = {};", template.replace("$0", &name)), &[])?;
    edits.insert_before(&first, [make::element(&statement), body.cx.sources.gap_like(&first)]);
    declared.mut_token().into_iter().for_each(|token| edits.delete_with_space(token));
    Some(edits)
}
