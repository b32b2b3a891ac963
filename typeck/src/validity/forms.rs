//! Expressions and patterns that are wrong by themselves, once their types are known.

use opaque_solver::{AdtKind, Kind, Lang, Mutability, Node};
use rustc_hash::FxHashSet;

use super::Validator;
use super::exhaustiveness::number;
use crate::body::{Expr, Pat, PatId};
use crate::tree::{ExprKind, ExprRef, OperatorForm, PatKind, TypedExpr, TypedPat};

impl Validator<'_> {
    pub(super) fn malformed(&self) -> Option<Node> {
        let in_pat = || self.tree.pats.iter().find(|pat| self.is_malformed_pat(pat)).map(|pat| pat.origin);
        self.first_expr(|expr| self.is_malformed(expr)).or_else(in_pat)
    }

    fn is_malformed(&self, expr: &TypedExpr) -> bool {
        let cannot_be_assigned = |target| !self.tree.is_place(target) || self.is_in_shared_static(target);
        match (&expr.kind, &self.body[expr.origin]) {
            // A unit struct or variant on the left is a pattern.
            (&ExprKind::Assign { target, .. }, _) if self.is_unit_value(target) => false,
            (&ExprKind::Assign { target, .. }, _) => cannot_be_assigned(target),
            (ExprKind::Operator { form: OperatorForm::Assignment, operands, .. }, _) => cannot_be_assigned(operands[0]),
            (&ExprKind::Borrow { mutability: Mutability::Mut, place }, _) => self.is_in_shared_static(place),
            (ExprKind::Item(item), _) => {
                let program = self.engine.program;
                program.item(item.def).parent.is_some_and(|it| Some(it) == program.lang_item(Lang::Drop))
            }
            (ExprKind::Aggregate { fields, .. }, Expr::Struct { .. }) => repeats_a_field(fields),
            // A cast of the result has the same origin.
            (ExprKind::Plain(operands), Expr::Neg(_)) if self.tree[operands[0]].origin != expr.origin => {
                matches!(expr.ty.kind(), Kind::Int(int) if !int.is_signed()) || expr.ty.kind() == Kind::Bool
            }
            _ => false,
        }
    }

    fn is_unit_value(&self, expr: ExprRef) -> bool {
        matches!((&self.tree[expr].kind, &self.body[self.tree[expr].origin]), (ExprKind::Ascribe { .. }, Expr::Path(_)))
    }

    fn is_in_shared_static(&self, place: ExprRef) -> bool {
        let is_shared = |it: &TypedExpr| matches!(it.kind, ExprKind::Static(def) if self.engine.program.is_shared(def));
        self.with_wholes(&self.tree[place]).any(is_shared)
    }

    fn is_malformed_pat(&self, pat: &TypedPat) -> bool {
        let Node::Pat(id) = pat.origin else { return false };
        let lacks_a_field = |variant: usize, count: usize| match pat.ty.kind() {
            Kind::Adt(def) => {
                let adt = self.engine.program.adt(def);
                adt.kind != AdtKind::Union && count < adt.variants[variant].fields.len()
            }
            _ => false,
        };
        match (&pat.kind, &self.body[PatId(id)]) {
            (PatKind::Fields { variant, fields, .. }, Pat::Struct { has_rest, .. }) => {
                repeats_a_field(fields) || (!has_rest && lacks_a_field(*variant, fields.len()))
            }
            (PatKind::Fields { variant, .. }, Pat::TupleStruct { fields, .. }) => {
                fields.rest_at.is_none() && lacks_a_field(*variant, fields.pats.len())
            }
            (PatKind::Test, &Pat::Range { start: Some(start), end: Some(end), .. }) => {
                number(&self.body[start]).zip(number(&self.body[end])).is_some_and(|(start, end)| start > end)
            }
            _ => false,
        }
    }
}

fn repeats_a_field<T>(fields: &[(usize, T)]) -> bool {
    FxHashSet::from_iter(fields.iter().map(|field| field.0)).len() < fields.len()
}
