//! What only `unsafe` code may do: call an unsafe function, follow a raw pointer, use a `static mut`, read a union.

use opaque_solver::{AdtKind, ItemKind, Kind, Node};
use rustc_hash::FxHashSet;

use super::Validator;
use crate::body::Expr;
use crate::tree::{ExprKind, TypedExpr};

impl Validator<'_> {
    pub(super) fn unsafe_outside_a_block(&self) -> Option<Node> {
        let (program, tree) = (self.engine.program, self.tree);
        if program.item(self.owner).kind == ItemKind::Fn && program.signature(self.owner).header.is_unsafe {
            return None;
        }
        let (mut only_named, mut assigned) = (FxHashSet::default(), FxHashSet::default());
        for expr in &tree.exprs {
            match expr.kind {
                ExprKind::Borrow { place, .. }
                    if matches!(self.body[expr.origin], Expr::Borrow { is_raw: true, .. }) =>
                {
                    only_named.extend(self.with_wholes(&tree[place]).map(|it| it.origin));
                }
                ExprKind::Assign { target, .. } => assigned.extend(self.with_wholes(&tree[target]).map(|it| it.origin)),
                _ => {}
            }
        }
        let is_unsafe = |expr: &TypedExpr| match expr.kind {
            ExprKind::Call { callee, .. } => match tree[callee].ty.kind() {
                Kind::FnDef(def) => program.signature(def).header.is_unsafe,
                callee => matches!(callee, Kind::FnPtr(header) if header.is_unsafe),
            },
            ExprKind::Deref(pointer) => matches!(tree[pointer].ty.kind(), Kind::Ptr(_)),
            ExprKind::Static(def) => !program.is_shared(def),
            ExprKind::Field { base, .. } if let Kind::Adt(def) = tree[base].ty.kind() => {
                !assigned.contains(&expr.origin) && program.adt(def).kind == AdtKind::Union
            }
            _ => false,
        };
        self.first_expr(|expr| {
            is_unsafe(expr)
                && !only_named.contains(&expr.origin)
                && !self.body.unsafe_blocks.iter().any(|block| block.contains(&expr.origin.0))
        })
    }
}
