//! Blocks, statements, branches, loops and returns.

use opaque_solver::{Kind, Site, Ty};

use super::Checker;
use super::expectation::Expect;
use super::expr::Typed;
use super::merge::Merge;
use crate::Culprit;
use crate::body::{Arm, ExprId, Pat, PatId, Statement};
use crate::tree::{ExprKind, ExprRef, TypedArm, TypedStatement};

/// A loop or block that `break` may leave.
pub(super) struct Breakable {
    id: ExprId,
    values: Merge,
    is_left: bool,
}

impl Checker<'_> {
    /// Checks the body of a function, closure or async block, whose `return`s and value have the type `declared`.
    /// `future` is the async block or async closure, if it is one.
    pub(super) fn check_returning(&mut self, body: ExprId, declared: Ty, future: Option<Site>) -> ExprRef {
        let expected = self.open_return_type(declared);
        let opaque = declared.find_opaque(|def| self.definable.contains(&def));
        let cause = opaque.map(Culprit::Opaque).or(future.map(Culprit::Async));
        self.async_results.extend(future.map(|site| (site, expected)));
        let outer = (
            self.returns.replace(Merge::declared(declared, expected, cause)),
            std::mem::take(&mut self.breakables),
            self.diverges,
        );
        let value = self.check_returned(body);
        let merged = std::mem::replace(&mut self.returns, outer.0).map_or(expected, |returns| returns.ty());
        (self.breakables, self.diverges) = (outer.1, outer.2);
        self.unify(merged, expected, body);
        value
    }

    fn check_returned(&mut self, value: ExprId) -> ExprRef {
        let Some((declared, expected)) = self.returns.as_ref().map(|it| (it.declared_type(), it.expected())) else {
            return self.check(value, Expect::Nothing);
        };
        self.note_expectation_from(self.returns.as_ref().and_then(|it| it.cause), value);
        let value = self.check(value, Expect::Type(expected));
        self.note_return_value(declared, value);
        if let Some(mut returns) = self.returns.take() {
            self.merge_in(&mut returns, value);
            self.returns = Some(returns);
        }
        value
    }

    pub(super) fn check_return(&mut self, value: Option<ExprId>, at: ExprId) -> Typed {
        let value = value.map(|value| self.check_returned(value));
        if let (None, Some(returns)) = (value, &self.returns) {
            let (cause, ty) = (returns.cause, returns.ty());
            self.note_expectation_from(cause, at);
            self.unify(Ty::unit(), ty, at);
        }
        (ExprKind::Return(value), Kind::Never.into())
    }

    fn merge_for(&mut self, expect: Expect) -> Merge {
        Merge::new(expect.target().unwrap_or_else(|| self.infcx.fresh_ty()))
    }

    pub(super) fn check_block(
        &mut self,
        statements: &[Statement],
        tail: Option<ExprId>,
        expect: Expect,
        id: ExprId,
    ) -> Typed {
        let values = self.merge_for(expect);
        self.breakables.push(Breakable { id, values, is_left: false });
        let statements = statements.iter().map(|it| self.in_statement(|this| this.check_statement(it))).collect();
        let tail = tail.map(|tail| self.check(tail, expect));
        let Breakable { mut values, is_left, .. } = self.breakables.pop().expect("pushed above");
        match tail {
            Some(tail) => self.merge_in(&mut values, tail),
            None if self.diverges => {}
            None if self.body.has_syntax_errors => {
                return (ExprKind::Block { statements, tail }, self.gap("this function has a syntax error", id));
            }
            None => self.merge_unit(&mut values, id),
        }
        self.diverges &= !is_left;
        (ExprKind::Block { statements, tail }, values.result())
    }

    fn check_statement(&mut self, statement: &Statement) -> TypedStatement {
        match *statement {
            Statement::Expr { expr, has_semicolon: true } => TypedStatement::Expr(self.check(expr, Expect::Nothing)),
            Statement::Expr { expr, has_semicolon: false } => {
                TypedStatement::Expr(self.check_coerced(expr, Ty::unit()))
            }
            Statement::Let { pat, ty: written, value, otherwise } => {
                let ty = self.written_type(written.unwrap_or(Kind::Hole.into()), pat);
                let value = value.map(|value| {
                    let checked = self.check(value, Expect::Type(ty));
                    // A `ref` binding borrows the place itself, so no coercion may come between.
                    if self.has_ref_binding(pat) {
                        self.unify(self.ty(checked), ty, value)
                    } else {
                        self.coerce(checked, ty)
                    }
                    checked
                });
                self.note_value(pat, ty);
                let pat = self.check_pat(pat, ty);
                let otherwise = otherwise.map(|block| self.check_diverging(block));
                TypedStatement::Let { pat, written, value, otherwise }
            }
        }
    }

    fn check_diverging(&mut self, block: ExprId) -> ExprRef {
        let (checked, diverges) = self.in_branch(|this| this.check(block, Expect::Nothing));
        if !diverges && self.ty(checked) == Ty::unit() {
            self.leave_to_rustc(block);
        }
        checked
    }

    fn has_ref_binding(&self, pat: PatId) -> bool {
        let any = |pats: &[PatId]| pats.iter().any(|&pat| self.has_ref_binding(pat));
        match &self.body[pat] {
            Pat::Binding { by_ref, subpattern, .. } => by_ref.is_some() || any(subpattern.as_slice()),
            Pat::Tuple(fields) | Pat::TupleStruct { fields, .. } => any(&fields.pats),
            Pat::Struct { fields, .. } => fields.iter().any(|field| self.has_ref_binding(field.1)),
            Pat::Slice { prefix, rest, suffix } => any(prefix) || any(rest.as_slice()) || any(suffix),
            Pat::Ref { inner, .. } => self.has_ref_binding(*inner),
            Pat::Or(alternatives) => any(alternatives),
            _ => false,
        }
    }

    /// Checks code that may not run. Also says whether it diverges.
    fn in_branch<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = std::mem::take(&mut self.diverges);
        let result = check(self);
        (result, std::mem::replace(&mut self.diverges, before))
    }

    pub(super) fn check_let(&mut self, pat: PatId, value: ExprId) -> ExprKind {
        let value = self.check_scrutinee(value);
        ExprKind::Let { pat: self.check_pat(pat, self.ty(value)), value }
    }

    fn check_scrutinee(&mut self, value: ExprId) -> ExprRef {
        let value = self.check(value, Expect::Nothing);
        if self.ty(value).is_never() {
            let any = self.infcx.fresh_ty();
            self.coerce(value, any);
        }
        value
    }

    pub(super) fn check_logical(&mut self, is_and: bool, left: ExprId, right: ExprId) -> Typed {
        let left = self.check_coerced(left, Kind::Bool.into());
        let (right, _) = self.in_branch(|this| this.check_coerced(right, Kind::Bool.into()));
        (ExprKind::Logical { is_and, left, right }, Kind::Bool.into())
    }

    pub(super) fn check_if(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
        expect: Expect,
        id: ExprId,
    ) -> Typed {
        let condition = self.check_coerced(condition, Kind::Bool.into());
        let expect = self.expect_of_branches(expect, id);
        let (then, then_diverges) = self.in_branch(|this| this.check(then, expect));
        let (otherwise, else_diverges) = self.in_branch(|this| otherwise.map(|branch| this.check(branch, expect)));
        let mut merge = self.merge_for(expect);
        self.merge_in(&mut merge, then);
        match otherwise {
            Some(otherwise) => self.merge_in(&mut merge, otherwise),
            None if self.try_unify(Ty::unit(), merge.ty(), id).is_err() => {
                let unknown = self.report_missing_else(merge.ty(), id);
                return (ExprKind::If { condition, then, otherwise }, unknown);
            }
            None => self.merge_unit(&mut merge, id),
        }
        self.diverges |= then_diverges && else_diverges;
        (ExprKind::If { condition, then, otherwise }, merge.result())
    }

    pub(super) fn check_match(&mut self, scrutinee: ExprId, arms: &[Arm], expect: Expect, id: ExprId) -> Typed {
        let scrutinee = self.check_scrutinee(scrutinee);
        let pats: Vec<_> = arms.iter().map(|arm| self.check_pat(arm.pat, self.ty(scrutinee))).collect();
        let expect = self.expect_of_branches(expect, id);
        let mut merge = self.merge_for(expect);
        let mut all_diverge = true;
        let mut typed = Vec::new();
        for (arm, pat) in arms.iter().zip(pats) {
            let (guard, _) = self.in_branch(|this| arm.guard.map(|guard| this.check_coerced(guard, Kind::Bool.into())));
            let (body, diverges) = self.in_branch(|this| this.check(arm.body, expect));
            all_diverge &= diverges;
            self.merge_in(&mut merge, body);
            typed.push(TypedArm { pat, guard, body });
        }
        self.diverges |= all_diverge;
        (ExprKind::Match { scrutinee, arms: typed }, merge.result())
    }

    pub(super) fn check_loop(&mut self, body: ExprId, expect: Expect, id: ExprId) -> Typed {
        let values = self.merge_for(expect);
        self.breakables.push(Breakable { id, values, is_left: false });
        let (body, _) = self.in_branch(|this| this.check_coerced(body, Ty::unit()));
        (ExprKind::Loop(body), self.breakables.pop().expect("pushed above").values.result())
    }

    pub(super) fn check_break(&mut self, target: ExprId, value: Option<ExprId>, at: ExprId) -> Typed {
        let index = self.breakables.iter().rposition(|breakable| breakable.id == target);
        let expect = index.map_or(Expect::Nothing, |index| Expect::Type(self.breakables[index].values.expected()));
        if let Some(value) = value {
            self.note_expectation_from(self.expectation_causes.get(&target).copied(), value);
        }
        let value = value.map(|value| self.check(value, expect));
        if let Some(index) = index {
            let mut breakable = self.breakables.remove(index);
            match value {
                Some(value) => self.merge_in(&mut breakable.values, value),
                None => self.merge_unit(&mut breakable.values, at),
            }
            self.breakables.insert(index, Breakable { is_left: true, ..breakable });
        }
        (ExprKind::Break { target, value }, Kind::Never.into())
    }
}
