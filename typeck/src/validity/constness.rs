//! A constant, a static and a `const fn` call only `const fn`s, outside the closures that they make.

use opaque_solver::{ItemKind, Kind, Node};

use super::Validator;
use crate::tree::ExprKind;

impl Validator<'_> {
    pub(super) fn call_at_compile_time(&self) -> Option<Node> {
        let program = self.engine.program;
        let runs_later = |def| program.item(def).kind == ItemKind::Fn && !program.is_const_fn(def);
        if runs_later(self.owner) {
            return None;
        }
        self.first_expr(|expr| {
            let ExprKind::Call { callee, .. } = expr.kind else { return false };
            let Kind::FnDef(def) = self.tree[callee].ty.kind() else { return false };
            runs_later(def)
                && !program.is_abridged(program.item(def).krate)
                && !self.body.closures.iter().any(|closure| closure.contains(&expr.origin.0))
        })
    }
}
