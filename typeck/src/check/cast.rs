//! `as`: a coercion where there is one, and else a conversion between numbers, pointers and the like.

use opaque_solver::{AdtKind, Flags, IntTy, Kind, Ty};

use super::Checker;
use super::expectation::Expect;
use super::expr::Typed;
use crate::body::ExprId;
use crate::tree::{ExprKind, ExprRef};
use crate::{Culprit, Operation};

pub(super) struct Cast {
    cast: ExprRef,
    target: Ty,
    /// The opaque that it gives a hidden type.
    defined: Option<Culprit>,
}

impl Checker<'_> {
    pub(super) fn check_cast(&mut self, value: ExprId, written: Ty, at: ExprId) -> Typed {
        let target = self.written_type(written, at);
        let defined = self.expectation_causes.get(&at).copied().filter(|it| matches!(it, Culprit::Opaque(_)));
        let value = self.check(value, Expect::Cast(target));
        // Fallback is a stronger hint than a cast, so the cast waits for it.
        self.tree.wrap(value, target, |inner| ExprKind::Plain(vec![inner]));
        self.casts.push(Cast { cast: value, target, defined });
        (ExprKind::Ascribe { written, value }, target)
    }

    pub(super) fn finish_cast(&mut self, Cast { cast, target, defined }: Cast) {
        let ExprKind::Plain(ref operands) = self.tree[cast].kind else { return };
        let (value, at) = (operands[0], self.tree[cast].origin);
        let (source, target) = (self.known(self.ty(value), at), self.current(target, at));
        match (source.pointee(), target.pointee()) {
            _ if self.try_coerce(value, target).is_ok() => {
                self.tree[cast].kind = ExprKind::Ascribe { written: Kind::Hole.into(), value };
            }
            _ if matches!(target.kind(), Kind::Dyn | Kind::Str | Kind::Slice) => {
                self.report_unsupported(Operation::CastToUnsized, source, at);
            }
            _ if matches!(target.kind(), Kind::FnPtr(_) | Kind::Adt(_)) => {
                self.report_unsupported_in(defined, Operation::Cast, source, at);
            }
            (Some((from, _)), Some((to, _))) if matches!(target.kind(), Kind::Ptr(_)) => {
                let element = if from.kind() == Kind::Array && !to.is_var() { from.args()[0] } else { from };
                self.try_unify(element, to, at).ok();
            }
            _ => {
                let is_castable =
                    |ty: Ty| !ty.is_alias() && !matches!(ty.kind(), Kind::Param(_) | Kind::Tuple | Kind::Array);
                if let Some(ty) = [source, target].into_iter().find(|&ty| !is_castable(ty)) {
                    self.report_unsupported_in(defined, Operation::Cast, ty, at);
                } else if !self.converts(source, target) {
                    self.leave_to_rustc(at);
                }
            }
        }
    }

    /// The casts that are no coercion, and not between pointers.
    fn converts(&self, source: Ty, target: Ty) -> bool {
        let is_number = |ty: Ty| ty.is_integral() || ty.is_floating();
        match (source.kind(), target.kind()) {
            _ if Ty::tuple([source, target]).has(Flags::UNKNOWN) => true,
            (Kind::Int(IntTy::U8), Kind::Char) | (Kind::Int(_) | Kind::FnDef(_) | Kind::FnPtr(_), Kind::Ptr(_)) => true,
            (Kind::Bool | Kind::Char | Kind::Ptr(_) | Kind::FnDef(_) | Kind::FnPtr(_), Kind::Int(_)) => true,
            (Kind::Adt(def), Kind::Int(_)) => self.program.adt(def).kind == AdtKind::Enum,
            _ => is_number(source) && is_number(target),
        }
    }
}
