//! What rustc rejects in a body whose types all agree. No opaque takes part, so such an error only makes the body
//! skipped. Each check finds fault only where it is sure.

mod constness;
mod exhaustiveness;
mod forms;
mod unsafety;

use opaque_solver::{DefId, Node};

use crate::Engine;
use crate::body::Body;
use crate::tree::{ExprKind, Tree, TypedExpr};

struct Validator<'a> {
    engine: &'a Engine<'a>,
    owner: DefId,
    body: &'a Body,
    tree: &'a Tree,
}

impl Engine<'_> {
    /// `tree` must have no gaps.
    pub(crate) fn first_invalid_node(&self, owner: DefId, tree: &Tree) -> Option<Node> {
        let body = self.body(owner)?;
        let validator = Validator { engine: self, owner, body: &body, tree };
        (validator.malformed())
            .or_else(|| validator.unmatched_value())
            .or_else(|| validator.unsafe_outside_a_block())
            .or_else(|| validator.call_at_compile_time())
    }
}

impl Validator<'_> {
    fn first_expr(&self, is_wrong: impl Fn(&TypedExpr) -> bool) -> Option<Node> {
        self.tree.exprs.iter().filter(|expr| is_wrong(expr)).map(|expr| expr.origin.into()).min()
    }

    /// A place, and those that it is a field or an element of.
    fn with_wholes<'t>(&'t self, place: &'t TypedExpr) -> impl Iterator<Item = &'t TypedExpr> {
        std::iter::successors(Some(place), |part| match part.kind {
            ExprKind::Field { base, .. } | ExprKind::Index { base, .. } => Some(&self.tree[base]),
            _ => None,
        })
    }
}
