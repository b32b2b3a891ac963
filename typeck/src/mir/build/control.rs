//! Blocks, `let`s, branches, loops and jumps.

use opaque_solver::{Flags, Kind, Scalar, Ty};

use super::Builder;
use super::scopes::Label;
use crate::body::{Expr, ExprId};
use crate::mir::{BorrowKind, Local, Place, Role, Rvalue, StatementKind};
use crate::tree::{ExprKind, ExprRef, PatKind, PatRef, TypedArm, TypedStatement};

impl Builder<'_, '_> {
    /// A macro's code follows the edition of the crate that defines it.
    fn edition_of(&self, expr: ExprId) -> u16 {
        let editions = &self.source.body.editions;
        editions.binary_search_by_key(&expr.0, |it| it.0.0).map_or(self.source.edition, |index| editions[index].1)
    }

    fn breakable(&mut self, id: ExprId, target: &Place, lower: impl FnOnce(&mut Self)) {
        self.results.push((id, target.clone()));
        self.with_target(Label::Break(id), lower);
        self.results.pop();
    }

    pub(super) fn leave(&mut self, label: Label, value: Option<ExprRef>, origin: ExprId) {
        let result = self.results.iter().rfind(|open| label == Label::Break(open.0));
        let target = result.map_or(Local::RETURN.into(), |open| open.1.clone());
        match value {
            Some(value) => self.lower(value, &target),
            None => self.constant(Ty::unit(), origin, &target),
        }
        self.jump(label);
    }

    pub(super) fn block(&mut self, statements: &[TypedStatement], tail: Option<ExprRef>, id: ExprId, target: &Place) {
        let around = self.scope_of_temporary(id);
        self.breakable(id, target, |this| {
            this.in_scope(id, |this| {
                statements.iter().for_each(|statement| this.statement(statement, id, around));
                match tail {
                    // Before edition 2024, the temporaries of the tail outlive the block's own variables.
                    Some(tail) if this.edition_of(id) >= 2024 => this.terminated(tail, target),
                    Some(tail) => this.lower(tail, target),
                    None => this.constant(Ty::unit(), id, target),
                }
            });
        });
    }

    /// `around` is the scope that a temporary in the place of the block would have.
    fn statement(&mut self, statement: &TypedStatement, block: ExprId, around: usize) {
        match *statement {
            TypedStatement::Expr(expr) => self.discard(expr),
            TypedStatement::Let { pat, written, value, otherwise: None } => {
                let is_super = self.source.body.super_lets.iter().any(|&it| self.tree[pat].origin == it.into());
                self.initialize(pat, written, value, false, if is_super { around } else { self.depth() });
            }
            TypedStatement::Let { pat, written, value, otherwise: Some(otherwise) } => {
                // The scope lasts to the end of the block, and is left for the `else`.
                let refuted = self.jumps_to(Label::Otherwise, |this| {
                    this.enter_scope(block);
                    this.initialize(pat, written, value, true, this.depth());
                });
                let matched = std::mem::replace(&mut self.frontier, refuted);
                self.outside_innermost_scope(|this| this.on_branch(|this| this.discard(otherwise)));
                self.frontier = matched;
            }
        }
    }

    fn discard(&mut self, expr: ExprRef) {
        let ty = self.tree[expr].ty;
        self.with_temporaries(self.tree[expr].origin, |this| match ty == Ty::unit() || ty.is_never() {
            true => this.lower(expr, &this.discarded.into()),
            false => _ = this.temporary(expr, ty, this.depth()),
        });
    }

    /// A `let`, whose variables end with the scope at `depth`.
    fn initialize(
        &mut self,
        pat: PatRef,
        written: Option<Ty>,
        value: Option<ExprRef>,
        is_refutable: bool,
        depth: usize,
    ) {
        let (tree, origin) = (self.tree, self.tree[pat].origin);
        let is_annotated = written.is_some();
        let written = written.filter(|ty| ty.has(Flags::KNOWN_REGION | Flags::OPAQUE));
        let ascribe = |this: &mut Self, place: Option<Place>, is_exact| {
            if let Some((written, place)) = written.zip(place) {
                this.emit(StatementKind::Ascribe { place, written, is_exact }, origin);
            }
        };
        let Some(value) = value else {
            self.declare_variables(pat, depth);
            let whole = self.plain_binding(pat).and_then(|variable| self.variables.get(&variable).cloned());
            return ascribe(self, whole, true);
        };
        let outer = std::mem::replace(&mut self.scopes.extended, depth);
        self.with_temporaries(tree[value].origin, |this| {
            if let Some(variable) = this.plain_binding(pat) {
                let local = this.declare(tree[variable], this.role_of(pat), origin, depth);
                this.lower(value, &local.into());
                this.emit(StatementKind::Mention(local.into()), origin);
                this.schedule_drop(local, depth);
                this.variables.insert(variable, local.into());
                return ascribe(this, Some(local.into()), true);
            }
            // An opaque on either side may be defined by the other.
            let path = if is_annotated && !tree.is_place(value) && tree[value].ty != tree[pat].ty {
                let scope = this.scope_of_temporary(tree[value].origin);
                Place::from(this.temporary(value, tree[pat].ty, scope)).into()
            } else {
                this.scrutinee(value, [pat].into_iter())
            };
            ascribe(this, this.resolve(&path), false);
            match is_refutable {
                true => this.test(pat, &path),
                false => _ = this.jumps_to(Label::Otherwise, |this| this.test(pat, &path)),
            }
            this.bind(pat, &path, depth);
        });
        self.scopes.extended = outer;
    }

    /// An assignment to a pattern, such as `(a, b) = pair`.
    pub(super) fn destructure(&mut self, pat: PatRef, value: ExprRef) {
        self.with_temporaries(self.tree[value].origin, |this| {
            let path = this.scrutinee(value, [pat].into_iter());
            this.bind(pat, &path, this.depth());
        });
    }

    pub(super) fn on_branch(&mut self, lower: impl FnOnce(&mut Self)) {
        self.branches += 1;
        lower(self);
        self.branches -= 1;
    }

    pub(super) fn branch(
        &mut self,
        test: ExprRef,
        then: ExprRef,
        otherwise: Option<ExprRef>,
        id: ExprId,
        target: &Place,
    ) {
        let taken = |this: &mut Self| {
            this.condition(test);
            this.on_branch(|this| this.terminated(then, target));
        };
        // Before edition 2024, what an `if let` matches on lives through the `else`, and on to the statement's end.
        let refuted = self.jumps_to(Label::Otherwise, |this| {
            if this.edition_of(id) >= 2024 { this.with_temporaries(id, taken) } else { this.in_scope(id, taken) }
        });
        let after_then = std::mem::replace(&mut self.frontier, refuted);
        match otherwise {
            Some(otherwise) => self.on_branch(|this| this.terminated(otherwise, target)),
            None => self.constant(Ty::unit(), id, target),
        }
        self.frontier.extend(after_then);
    }

    /// Goes on where the condition holds, and jumps to [`Label::Otherwise`] where it does not.
    fn condition(&mut self, condition: ExprRef) {
        let (ty, origin) = (self.tree[condition].ty, self.tree[condition].origin);
        match self.tree[condition].kind {
            ExprKind::Let { pat, value } => {
                let path = self.scrutinee(value, [pat].into_iter());
                self.test(pat, &path);
                self.bind(pat, &path, self.depth());
            }
            ExprKind::Logical { is_and: true, left, right } => {
                self.condition(left);
                self.condition(right);
            }
            ExprKind::Logical { is_and: false, left, right } => {
                let refuted = self.jumps_to(Label::Otherwise, |this| this.condition(left));
                let decided = std::mem::replace(&mut self.frontier, refuted);
                self.condition(right);
                self.frontier.extend(decided);
            }
            // The search for hangs needs to know what each branch of a future has found.
            _ if self.graph.is_future() => {
                let truth = Place::from(self.declare(ty, Role::Temporary, origin.into(), self.depth()));
                let found = |holds| StatementKind::Downcast { place: truth.clone(), variant: 1, holds };
                self.with_temporaries(origin, |this| this.lower(condition, &truth));
                self.may_jump(Label::Otherwise, |this| _ = this.emit(found(false), origin));
                self.emit(found(true), origin);
            }
            _ => {
                self.with_temporaries(origin, |this| _ = this.temporary(condition, ty, this.depth()));
                self.may_jump(Label::Otherwise, |_| {});
            }
        }
    }

    /// `&&` or `||`, as a value.
    pub(super) fn truth(&mut self, condition: ExprRef, target: &Place) {
        let origin = self.tree[condition].origin;
        self.with_target(Label::Otherwise, |this| this.in_scope(origin, |this| this.condition(condition)));
        self.constant(Kind::Bool.into(), origin, target);
    }

    pub(super) fn repeat(&mut self, body: ExprRef, id: ExprId, target: &Place) {
        self.breakable(id, target, |this| {
            // Even a loop that does nothing may be left by a panic, as far as borrows are concerned.
            this.emit_unwinding(StatementKind::Nop, id);
            let start = this.frontier.first().copied();
            this.with_target(Label::Continue(id), |this| this.terminated(body, &this.discarded.into()));
            start.into_iter().for_each(|start| this.go_to(start));
        });
    }

    pub(super) fn arms(&mut self, scrutinee: ExprRef, arms: &[TypedArm], id: ExprId, target: &Place) {
        let lower = |this: &mut Self| {
            let path = this.scrutinee(scrutinee, arms.iter().map(|arm| arm.pat));
            let mut done = Vec::new();
            for arm in arms {
                let untried = this.jumps_to(Label::Otherwise, |this| {
                    this.with_temporaries(this.tree[arm.body].origin, |this| {
                        this.test(arm.pat, &path);
                        if let Some(guard) = arm.guard {
                            this.bind_for_guard(arm.pat, &path);
                            this.condition(guard);
                        }
                        this.bind(arm.pat, &path, this.depth());
                        let branches = u32::from(arms.len() > 1);
                        this.branches += branches;
                        this.terminated(arm.body, target);
                        this.branches -= branches;
                    });
                });
                done.append(&mut this.frontier);
                this.frontier = untried;
            }
            this.frontier = done;
        };
        match *arms {
            [arm] if self.is_for_loop(arm) => self.with_temporaries(id, lower),
            [arm] => {
                lower(self);
                self.keep_format_arguments(arm.body);
            }
            _ => lower(self),
        }
    }

    /// A `for` loop arrives as a match that binds its iterator. The temporaries of its head end with it.
    fn is_for_loop(&self, arm: TypedArm) -> bool {
        let is_unnamed =
            matches!(self.tree[arm.pat].kind, PatKind::Binding { .. }) && self.role_of(arm.pat) == Role::Temporary;
        is_unnamed && matches!(self.source.body[self.tree[arm.body].origin], Expr::Loop(_))
    }

    /// `format_args!` arrives as a match. Its value borrows a list of the arguments, each as large as that value and
    /// with the same auto traits.
    fn keep_format_arguments(&mut self, arm: ExprRef) {
        let (ty, origin) = (self.tree[arm].ty, self.tree[arm].origin);
        let count = match &self.source.body[origin] {
            Expr::Typed { ty, operands } if ty.def().is_some() && !operands.is_empty() => operands.len(),
            _ => return,
        };
        let ty =
            if count == 1 { ty } else { Ty::new(Kind::Array, [ty, Kind::Const(Scalar::Int(count as i128)).into()]) };
        let list = self.declare(ty, Role::Temporary, origin.into(), self.scope_of_temporary(origin));
        self.constant(ty, origin, &list.into());
        self.with_operands(origin, |this| {
            let reference = Ty::reference(Ty::erased(), ty, opaque_solver::Mutability::Shared);
            this.computed_operand(Rvalue::Borrow(BorrowKind::Shared, list.into()), reference, origin);
        });
    }
}
