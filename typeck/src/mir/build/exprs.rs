//! Expressions that compute a value.

use opaque_solver::{AdtKind, Flags, Gap, ItemKind, Kind, Mutability, Site, Ty};

use super::Builder;
use super::places::unknown;
use super::scopes::Label;
use crate::CaptureMode;
use crate::body::{Expr, ExprId};
use crate::check::{callee_usage, is_scalar};
use crate::mir::{BorrowKind, Callee, Local, Operand, Place, Role, Rvalue, StatementKind, Upvar};
use crate::place::{Projection, spell};
use crate::tree::{CallVia, CapturedPlace, Conversion, ExprKind, ExprRef, OperatorForm};

impl Builder<'_, '_> {
    /// Evaluates an expression into `target`. Each branch writes there itself.
    pub(super) fn lower(&mut self, expr: ExprRef, target: &Place) {
        self.source.engine.program.unwind_if_cancelled();
        let (tree, ty, origin) = (self.tree, self.tree[expr].ty, self.tree[expr].origin);
        self.note_gap(expr);
        match &tree[expr].kind {
            ExprKind::Block { statements, tail } => self.block(statements, *tail, origin, target),
            &ExprKind::If { condition, then, otherwise } => self.branch(condition, then, otherwise, origin, target),
            ExprKind::Match { scrutinee, arms } => self.arms(*scrutinee, arms, origin, target),
            &ExprKind::Loop(body) => self.repeat(body, origin, target),
            ExprKind::Logical { .. } => self.truth(expr, target),
            &ExprKind::Let { pat, value } => {
                self.destructure(pat, value);
                self.constant(ty, origin, target);
            }
            &ExprKind::Break { target: label, value } => self.leave(Label::Break(label), value, origin),
            &ExprKind::Continue { target: label } => self.jump(Label::Continue(label)),
            &ExprKind::Return(value) => self.leave(Label::Return, value, origin),
            &ExprKind::Convert { how: Conversion::FromNever, value } => {
                self.lower(value, &self.discarded.into());
                self.frontier.clear();
            }
            &ExprKind::Await(future) => self.await_future(future, origin, target),
            &ExprKind::Ascribe { written, value } if !written.has(Flags::KNOWN_REGION | Flags::OPAQUE) => {
                self.lower(value, target);
            }
            &ExprKind::Assign { target: place, value } => {
                self.with_operands(origin, |this| {
                    let value = this.operand(value);
                    this.overwrite(place, value, origin);
                });
                self.constant(ty, origin, target);
            }
            _ => self.with_operands(origin, |this| {
                let value = this.rvalue(expr);
                let origin =
                    if matches!(value, Rvalue::Convert(..)) { this.source.body.tail_of(origin) } else { origin };
                let statement = StatementKind::Assign(target.clone(), value);
                if this.may_unwind(expr) {
                    this.emit_unwinding(statement, origin)
                } else {
                    _ = this.emit(statement, origin)
                }
            }),
        }
        let has_no_variant = |def| self.source.engine.program.adt(def).variants.is_empty();
        let is_call = matches!(tree[expr].kind, ExprKind::Call { .. });
        if ty.is_never() || (is_call && matches!(ty.kind(), Kind::Adt(def) if has_no_variant(def))) {
            self.frontier.clear();
        }
    }

    /// Evaluates an expression, and ends its temporaries.
    pub(super) fn terminated(&mut self, expr: ExprRef, target: &Place) {
        self.with_temporaries(self.tree[expr].origin, |this| this.lower(expr, target));
    }

    pub(super) fn constant(&mut self, ty: Ty, origin: ExprId, target: &Place) {
        if target.as_whole() != Some(self.discarded) {
            self.assign(target.clone(), Rvalue::Use(Operand::Constant(ty)), origin);
        }
    }

    pub(super) fn note_gap(&mut self, expr: ExprRef) {
        let (Kind::Unknown(gap), at) = (self.tree[expr].ty.kind(), self.tree[expr].origin) else { return };
        let gap = Gap { site: gap.site.or(Some(Site { owner: self.source.owner, node: at.into() })), ..gap };
        self.graph.gap.get_or_insert((gap, false)).1 |= matches!(self.source.body[at], Expr::Unknown { .. });
    }

    fn may_unwind(&self, expr: ExprRef) -> bool {
        match &self.tree[expr].kind {
            ExprKind::Call { callee, .. } => !matches!(self.tree[*callee].kind,
                ExprKind::Item(item) if self.source.engine.program.item(item.def).kind == ItemKind::Variant),
            // Arithmetic on integers checks for overflow.
            ExprKind::Operator { form, operands, .. } => {
                !self.is_built_in(operands)
                    || (*form != OperatorForm::Comparison && self.tree[operands[0]].ty.is_integral())
            }
            _ => false,
        }
    }

    fn is_built_in(&self, operands: &[ExprRef]) -> bool {
        operands.iter().all(|&operand| is_scalar(self.tree[operand].ty))
    }

    fn operands(&mut self, exprs: &[ExprRef]) -> Vec<Operand> {
        exprs.iter().map(|&expr| self.operand(expr)).collect()
    }

    fn rvalue(&mut self, expr: ExprRef) -> Rvalue {
        let (tree, ty) = (self.tree, self.tree[expr].ty);
        match &tree[expr].kind {
            &ExprKind::Item(item) => Rvalue::Use(Operand::Item(item, ty)),
            ExprKind::Plain(operands) if ty.is_unknown() => {
                let places = operands.iter().filter_map(|&operand| self.place(operand, Mutability::Shared)).collect();
                Rvalue::Unknown { places, may_diverge: self.branches > 0 }
            }
            ExprKind::Plain(operands) => Rvalue::Plain(ty, self.operands(operands)),
            &ExprKind::Borrow { mutability, place } => match ty.kind() {
                Kind::Ptr(_) => self.borrow(place, BorrowKind::Raw(mutability)),
                _ => self.borrow(place, mutability.into()),
            },
            ExprKind::Call { callee, args, via } => self.call(*callee, args, *via),
            &ExprKind::Operator { trait_def, form, ref operands } => match (form, &operands[..]) {
                (OperatorForm::Assignment, &[target, value]) if self.is_built_in(operands) => {
                    let value = self.operand(value);
                    let Some(place) = self.place(target, Mutability::Mut) else { return unknown() };
                    let sum = Rvalue::Plain(tree[target].ty, vec![Operand::Copy(place.clone()), value]);
                    self.assign(place, sum, tree[expr].origin);
                    Rvalue::Plain(ty, Vec::new())
                }
                _ if self.is_built_in(operands) => Rvalue::Plain(ty, self.operands(operands)),
                (OperatorForm::Assignment, &[target, value]) => {
                    let operands = vec![self.borrowed_operand(target, BorrowKind::TwoPhase), self.operand(value)];
                    Rvalue::Call(Callee::Operator(trait_def, form), operands)
                }
                (OperatorForm::Comparison, _) => {
                    let borrows = operands.iter().map(|&it| self.borrowed_operand(it, BorrowKind::Shared)).collect();
                    Rvalue::Call(Callee::Operator(trait_def, form), borrows)
                }
                _ => Rvalue::Call(Callee::Operator(trait_def, form), self.operands(operands)),
            },
            &ExprKind::Convert { how, value } => Rvalue::Convert(how, self.operand(value), ty),
            &ExprKind::Ascribe { written, value } => {
                let place = Place::from(self.temporary(value, tree[value].ty, self.depth()));
                self.emit(StatementKind::Ascribe { place: place.clone(), written, is_exact: true }, tree[expr].origin);
                Rvalue::Use(Operand::Move(place))
            }
            &ExprKind::Aggregate { variant, ref fields, base } => {
                let mut fields: Vec<_> = fields.iter().map(|&(index, field)| (index, self.operand(field))).collect();
                base.into_iter().for_each(|base| self.take_other_fields(base, &mut fields));
                Rvalue::Aggregate { ty, variant, fields }
            }
            ExprKind::Closure { captured, .. } => {
                let (captures, upvars) = captured.iter().map(|it| self.capture(it)).unzip();
                self.source.closures.push((expr, upvars));
                Rvalue::Closure { body: self.source.closures.len(), captures }
            }
            _ => match self.place(expr, Mutability::Shared) {
                Some(place) => Rvalue::Use(self.consume(place)),
                None => unknown(),
            },
        }
    }

    fn call(&mut self, callee: ExprRef, args: &[ExprRef], via: CallVia) -> Rvalue {
        let usage = callee_usage(self.tree[callee].ty, via);
        let mut operands = vec![match usage {
            Some(access) => self.borrowed_operand(callee, access.into()),
            None => self.operand(callee),
        }];
        operands.extend(args.iter().map(|&arg| self.argument(arg)));
        let is_borrowed = usage.is_some();
        let callee = match via {
            CallVia::Signature => Callee::Value { is_borrowed },
            CallVia::Trait { def, output, .. } => Callee::Callable { trait_def: def, output, is_borrowed },
        };
        Rvalue::Call(callee, operands)
    }

    /// A mutable borrow that the user did not write is only reserved while the other arguments are evaluated.
    fn argument(&mut self, arg: ExprRef) -> Operand {
        let (tree, ty) = (self.tree, self.tree[arg].ty);
        match tree[arg].kind {
            ExprKind::Borrow { mutability: Mutability::Mut, place }
                if tree[place].origin == tree[arg].origin && matches!(ty.kind(), Kind::Ref(_)) =>
            {
                let borrow = self.borrow(place, BorrowKind::TwoPhase);
                self.computed_operand(borrow, ty, tree[arg].origin)
            }
            _ => self.operand(arg),
        }
    }

    fn take_other_fields(&mut self, base: ExprRef, fields: &mut Vec<(usize, Operand)>) {
        let (ty, path) = (self.tree[base].ty, self.path(base, Mutability::Shared));
        let Kind::Adt(def) = ty.kind() else { return };
        let adt = self.source.engine.program.adt(def);
        let declared = adt.variants.iter().filter(|_| adt.kind == AdtKind::Struct).flat_map(|it| &it.fields);
        for (index, field) in declared.enumerate() {
            if fields.iter().all(|given| given.0 != index)
                && let Some(ty) = self.source.destructors.normalized(field.ty.subst(&ty.args()))
                && let Some(place) = self.resolve(&path.clone().project(Projection::Field(index), ty))
            {
                fields.push((index, self.consume(place)));
            }
        }
    }

    fn capture(&mut self, captured: &CapturedPlace) -> (Operand, Upvar) {
        let (variable, projections) = (captured.place.base, &captured.place.projections);
        let path = projections.iter().fold(self.variable(variable), |path, &(step, ty)| path.project(step, ty));
        let (place, ty) = (self.resolve(&path), captured.mode.applied_to(captured.place.ty(self.tree[variable])));
        let is_mut = place.as_ref().is_none_or(|place| match self.graph[place.base].role {
            Role::Variable { is_mut, .. } => is_mut,
            _ => self.graph.upvar(place).is_none_or(|(upvar, _)| upvar.is_mut),
        });
        let operand = match (place, captured.mode) {
            (None, _) => Operand::Constant(ty),
            (Some(place), CaptureMode::ByValue) => self.consume(place),
            (Some(place), mode) => {
                let exclusive = if is_mut { BorrowKind::Mut } else { BorrowKind::Unique };
                let kind = if mode == CaptureMode::ByRef { BorrowKind::Shared } else { exclusive };
                self.computed_operand(Rvalue::Borrow(kind, place), ty, captured.origin)
            }
        };
        let written = self.source.body.locals[variable.0 as usize];
        let name = spell(self.source.engine.program, written.as_str(), self.tree[variable], projections);
        let is_mut = is_mut || captured.place.is_indirect();
        (operand, Upvar { name, origin: captured.origin.into(), is_by_ref: captured.is_by_ref(), is_mut })
    }

    /// Puts `value` in the place `target`, and drops what was there.
    pub(super) fn overwrite(&mut self, target: ExprRef, value: Operand, origin: ExprId) {
        let Some(place) = self.place(target, Mutability::Mut) else { return };
        if self.source.destructors.needs_drop(self.tree[target].ty) {
            self.emit_unwinding(StatementKind::Drop { place: place.clone(), is_replace: true }, origin);
        }
        self.assign(place, Rvalue::Use(value), origin);
    }

    fn await_future(&mut self, future: ExprRef, origin: ExprId, target: &Place) {
        // rustc passes the future through a temporary. Its storage sets the unwinding paths from here on apart from
        // earlier ones, and so decides which drops on them need a flag.
        self.declare(Ty::unit(), Role::Temporary, origin.into(), self.scopes.temporaries);
        self.in_scope(origin, |this| {
            let polled: Local = this.temporary(future, this.tree[future].ty, this.depth());
            this.awaits += 1;
            this.emit_unwinding(StatementKind::Await(polled), origin);
            this.assign(target.clone(), Rvalue::Output(polled), origin);
        });
    }
}
