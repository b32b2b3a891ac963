//! The temporaries that a `let` keeps until its block ends, as in `let text = &load();`.

use opaque_solver::Mutability;
use rustc_hash::FxHashSet;

use crate::body::{Body, Expr, ExprId, Pat, PatId, Path, Statement};

/// The expressions whose temporaries are extended, in all of a body's `let`s.
pub(super) fn extended(body: &Body) -> FxHashSet<ExprId> {
    let mut found = FxHashSet::default();
    for expr in &body.exprs {
        let Expr::Block { statements, .. } = expr else { continue };
        for statement in statements {
            if let &Statement::Let { pat, value: Some(value), .. } = statement {
                if binds_by_reference(body, pat) {
                    extend_place(body, value, &mut found);
                }
                extend_borrows(body, value, &mut found);
            }
        }
    }
    found
}

/// The expressions whose temporaries the value of a `const` block keeps for ever.
pub(super) fn extended_by_constants(body: &Body) -> FxHashSet<ExprId> {
    let mut found = FxHashSet::default();
    body.const_blocks.iter().for_each(|&block| extend_borrows(body, block, &mut found));
    found
}

fn binds_by_reference(body: &Body, pat: PatId) -> bool {
    let any = |pats: &[PatId]| pats.iter().any(|&pat| binds_by_reference(body, pat));
    match &body[pat] {
        Pat::Binding { by_ref: Some(Mutability::Shared | Mutability::Mut), .. } => true,
        Pat::Tuple(fields) | Pat::TupleStruct { fields, .. } => any(&fields.pats),
        Pat::Struct { fields, .. } => fields.iter().any(|field| binds_by_reference(body, field.1)),
        Pat::Slice { prefix, rest, suffix } => any(prefix) || any(rest.as_slice()) || any(suffix),
        Pat::Or(alternatives) => any(alternatives),
        _ => false,
    }
}

/// Finds the borrows that end up in the value of `expr`.
fn extend_borrows(body: &Body, expr: ExprId, found: &mut FxHashSet<ExprId>) {
    let parts: Vec<ExprId> = match &body[expr] {
        &Expr::Borrow { place, .. } => {
            extend_place(body, place, found);
            vec![place]
        }
        Expr::Tuple(parts) | Expr::Array(parts) => parts.clone(),
        Expr::Call { callee, args } if matches!(body[*callee], Expr::Path(Path::Constructor(_))) => args.clone(),
        Expr::Struct { fields, .. } => fields.iter().map(|field| field.1).collect(),
        &Expr::Cast { value, .. } => vec![value],
        Expr::Block { tail, .. } => {
            // A `super let` in the block lives as long as a temporary in its place would.
            found.extend(has_super_let(body, expr).then_some(expr));
            Vec::from_iter(*tail)
        }
        &Expr::If { then, otherwise, .. } => [then].into_iter().chain(otherwise).collect(),
        Expr::Match { arms, .. } => arms.iter().map(|arm| arm.body).collect(),
        Expr::Typed { .. } => {
            found.insert(expr);
            Vec::new()
        }
        _ => Vec::new(),
    };
    parts.into_iter().for_each(|part| extend_borrows(body, part, found));
}

fn has_super_let(body: &Body, block: ExprId) -> bool {
    let is_super =
        |statement: &Statement| matches!(statement, Statement::Let { pat, .. } if body.super_lets.contains(pat));
    matches!(&body[block], Expr::Block { statements, .. } if statements.iter().any(is_super))
}

fn extend_place(body: &Body, place: ExprId, found: &mut FxHashSet<ExprId>) {
    found.insert(place);
    if let Expr::Field { base, .. } | Expr::Index { base, .. } | Expr::Deref(base) | Expr::Borrow { place: base, .. } =
        body[place]
    {
        extend_place(body, base, found);
    }
}
