//! One type for several expressions: the arms of a match, the elements of an array, the returns of a function.

use opaque_solver::{Kind, NoSolution, Ty};

use super::Checker;
use crate::Culprit;
use crate::body::ExprId;
use crate::tree::ExprRef;

pub(super) struct Merge {
    /// For a return type, as it was before its opaques were opened.
    declared: Ty,
    expected: Ty,
    merged: Option<Ty>,
    exprs: Vec<ExprRef>,
    /// What makes a mismatch between the values ours.
    pub cause: Option<Culprit>,
}

impl Merge {
    pub fn new(expected: Ty) -> Merge {
        Merge::declared(expected, expected, None)
    }

    pub fn declared(declared: Ty, expected: Ty, cause: Option<Culprit>) -> Merge {
        Merge { declared, expected, merged: None, exprs: Vec::new(), cause }
    }

    pub fn declared_type(&self) -> Ty {
        self.declared
    }

    pub fn expected(&self) -> Ty {
        self.expected
    }

    pub fn ty(&self) -> Ty {
        self.merged.unwrap_or(self.expected)
    }

    /// `!` if no value ever arrives.
    pub fn result(&self) -> Ty {
        self.merged.unwrap_or(Kind::Never.into())
    }
}

impl Checker<'_> {
    pub(super) fn merge_in(&mut self, merge: &mut Merge, expr: ExprRef) {
        let merged = match merge.merged {
            None => self.try_coerce(expr, merge.expected).map(|()| merge.expected),
            Some(previous) => self.least_upper_bound(&merge.exprs, previous, expr),
        };
        let at = self.tree[expr].origin;
        merge.merged = Some(
            merged.unwrap_or_else(|_| self.report_mismatch(self.ty(expr), merge.ty(), self.body.tail_of(at).into())),
        );
        merge.exprs.push(expr);
    }

    /// A branch with no expression: an `if` without `else`, a bare `break`, a block without a tail.
    pub(super) fn merge_unit(&mut self, merge: &mut Merge, at: ExprId) {
        self.unify(Ty::unit(), merge.ty(), at);
        merge.merged = Some(merge.ty());
    }

    fn least_upper_bound(&mut self, earlier: &[ExprRef], previous: Ty, expr: ExprRef) -> Result<Ty, NoSolution> {
        let at = self.tree[expr].origin;
        let (current, new) = (self.current(previous, at), self.current(self.ty(expr), at));
        if new.is_unknown() {
            self.poison(current, new);
        }
        // A block that took its type from the earlier ones is not reborrowed, so an opaque in it is passed on as it is.
        let is_alike = self.tree.is_branching(expr) && new == current && !new.is_never();
        if is_alike || self.try_coerce(expr, previous).is_ok() {
            return Ok(previous);
        }
        // Two different functions or closures meet as fn pointers.
        let target = match (self.as_fn_pointer(current, at), self.as_fn_pointer(new, at)) {
            (Some(pointer), Some(_)) if !matches!(new.kind(), Kind::FnPtr(_)) => pointer,
            _ => new,
        };
        self.try_coerce(expr, target)?;
        for &earlier in earlier {
            match &self.tree[earlier].kind {
                crate::tree::ExprKind::Convert { how: crate::tree::Conversion::FromNever, .. } => {
                    self.tree[earlier].ty = target
                }
                _ => self.try_coerce(earlier, target)?,
            }
        }
        if earlier.is_empty() { Err(NoSolution) } else { Ok(target) }
    }
}
