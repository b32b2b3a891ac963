//! Autoderef, and the place expressions that use it: fields, indexing and `*`.

use opaque_solver::limits::{self, RECURSION_LIMIT};
use opaque_solver::{AdtKind, Gap, IntTy, Kind, Lang, Predicate, Symbol, Ty, Verdict};

use super::Checker;
use super::expectation::Expect;
use super::expr::Typed;
use crate::body::{ExprId, ScopeId};
use crate::tree::{ExprKind, ExprRef};
use crate::{Culprit, Operation, ProblemKind};

#[derive(Clone, Copy)]
pub(super) struct DerefStep {
    /// The type that the step leads to.
    pub ty: Ty,
    is_overloaded: bool,
}

impl Checker<'_> {
    /// One more automatic dereference, after `taken` of them.
    pub(super) fn deref_step(&mut self, ty: Ty, taken: usize, at: ExprId) -> Option<DerefStep> {
        let ty = self.infcx.shallow(ty);
        let cx = self.infcx.cx;
        let (target, is_overloaded) = match ty.kind() {
            // A `Deref` impl may lead back to itself.
            _ if taken > RECURSION_LIMIT => {
                limits::reached(Gap::new(
                    &format!("this takes more than {RECURSION_LIMIT} dereferences"),
                    self.site(at),
                ));
                return None;
            }
            Kind::Ref(_) => (ty.referent(), false),
            Kind::Adt(_) if cx.is_lang_adt(ty, Lang::Box) => (ty.args()[0], false),
            Kind::Var(..) if !self.infcx.is_guided_by_bounds(ty) => return None,
            Kind::Var(..) | Kind::Adt(_) | Kind::Param(_) | Kind::Projection(_) | Kind::Opaque(_) | Kind::Dyn => {
                let goal = Predicate::implements(self.lang(Lang::Deref)?, [ty]);
                // That a hidden type might turn out to have `Deref` is no reason to go through it.
                let needs_proof = cx.rules.derefs_opaque_only_if_proven() && self.infcx.may_normalize(ty);
                if !self.may_hold(goal)
                    || (needs_proof && self.infcx.probe(|it| it.evaluate(goal).verdict) != Verdict::Holds)
                {
                    return None;
                }
                (self.normalize(Ty::new(Kind::Projection(cx.associated_type(Lang::Deref, "Target")?), [ty]), at), true)
            }
            _ => return None,
        };
        Some(DerefStep { ty: self.current(target, at), is_overloaded })
    }

    pub(super) fn apply_derefs(&mut self, expr: ExprRef, steps: &[DerefStep]) {
        for step in steps {
            self.tree.wrap(expr, step.ty, if step.is_overloaded { ExprKind::OverloadedDeref } else { ExprKind::Deref });
        }
    }

    /// Dereferences `expr` until `accept` takes its type. `Err` is the type at which that ended.
    pub(super) fn deref_until<T>(
        &mut self,
        expr: ExprRef,
        mut accept: impl FnMut(&mut Self, Ty) -> Option<T>,
    ) -> Result<T, Ty> {
        let at = self.tree[expr].origin;
        let mut ty = self.current(self.ty(expr), at);
        let mut steps = Vec::new();
        loop {
            if let Some(found) = accept(self, ty) {
                self.apply_derefs(expr, &steps);
                return Ok(found);
            }
            let step = self.deref_step(ty, steps.len(), at).ok_or(ty)?;
            ty = step.ty;
            steps.push(step);
        }
    }

    /// The unknown type of an operation that found nothing in `base`, autoderef having ended at `last`.
    pub(super) fn nothing_found(&mut self, operation: Operation, base: ExprRef, last: Ty, at: ExprId) -> Ty {
        match self.known(last, self.tree[base].origin) {
            unknown if unknown.is_unknown() => unknown,
            _ => self.report_unsupported(operation, self.ty(base), at),
        }
    }

    /// Checks an operand whose type must be known at once.
    pub(super) fn check_known(&mut self, operand: ExprId, expect: Expect) -> (ExprRef, Ty) {
        let expr = self.check(operand, expect);
        let ty = self.current(self.ty(expr), operand);
        let ty = if ty.is_general_var() { self.report_needs_type(ty, operand.into()) } else { ty };
        (expr, ty)
    }

    pub(super) fn check_field(&mut self, base: ExprId, name: Symbol, scope: ScopeId, at: ExprId) -> Typed {
        let (base, _) = self.check_known(base, Expect::Nothing);
        let found = self.deref_until(base, |this, ty| match ty.kind() {
            Kind::Tuple => name.as_str().parse().ok().and_then(|index: usize| Some((index, *ty.args().get(index)?))),
            Kind::Adt(def) => {
                let adt = this.program.adt(def);
                let fields = &adt.variants.first().filter(|_| adt.kind != AdtKind::Enum)?.fields;
                let index =
                    fields.iter().position(|field| field.name == name && this.program.is_visible(field.def, scope))?;
                Some((index, fields[index].ty.subst(&ty.args())))
            }
            _ => None,
        });
        match found {
            Ok((index, ty)) => (ExprKind::Field { base, index }, self.normalize(ty, at)),
            Err(last) if name.as_str() == "await" && self.edition < 2018 && !last.is_unknown() => {
                let (site, ty) = (self.site(at), self.infcx.resolve(self.ty(base)));
                let is_sure = self.knows_its_surroundings() && self.engine.missing_impls_of_types(ty).is_none();
                let kind = is_sure.then_some(ProblemKind::Unsupported { operation: Operation::Field(name), ty });
                let unknown = self.report(site, Some(Culprit::Async(site)), ty, kind, "`.await` needs edition 2018");
                (ExprKind::Plain(vec![base]), unknown)
            }
            Err(last) => (ExprKind::Plain(vec![base]), self.nothing_found(Operation::Field(name), base, last, at)),
        }
    }

    pub(super) fn check_deref(&mut self, base: ExprId, at: ExprId) -> Typed {
        let (base, ty) = self.check_known(base, Expect::Nothing);
        if let Kind::Ptr(_) = ty.kind() {
            return (ExprKind::Deref(base), ty.args()[0]);
        }
        match self.deref_step(ty, 0, at) {
            Some(DerefStep { ty, is_overloaded: true }) => (ExprKind::OverloadedDeref(base), ty),
            Some(DerefStep { ty, is_overloaded: false }) => (ExprKind::Deref(base), ty),
            None => (ExprKind::Plain(vec![base]), self.nothing_found(Operation::Deref, base, ty, at)),
        }
    }

    pub(super) fn check_index(&mut self, base: ExprId, index: ExprId, at: ExprId) -> Typed {
        let base_expr = self.check(base, Expect::Nothing);
        let index = self.check(index, Expect::Nothing);
        self.known(self.ty(base_expr), base);
        let index_ty = self.current(self.ty(index), at);
        let usize_ty = Kind::Int(IntTy::Usize).into();
        let found = self.deref_until(base_expr, |this, ty| {
            let is_sequence = matches!(ty.kind(), Kind::Array | Kind::Slice);
            if is_sequence && (index_ty == usize_ty || (index_ty.is_integral() && index_ty.is_var())) {
                return Some((usize_ty, ty.args()[0], false));
            }
            let (index_trait, output) =
                (this.lang(Lang::Index)?, this.infcx.cx.associated_type(Lang::Index, "Output")?);
            let input = this.infcx.fresh_ty();
            let as_slice = (ty.kind() == Kind::Array).then(|| Ty::new(Kind::Slice, [ty.args()[0]]));
            let mut receivers = [ty].into_iter().chain(as_slice).filter(|ty| !ty.is_general_var() && !ty.is_unknown());
            let receiver = receivers.find(|&ty| this.may_hold(Predicate::implements(index_trait, [ty, input])))?;
            this.require(Predicate::implements(index_trait, [receiver, input]), at);
            Some((input, this.normalize(Ty::new(Kind::Projection(output), [receiver, input]), at), true))
        });
        match found {
            Ok((input, element, is_overloaded)) => {
                self.select();
                self.coerce(index, input);
                self.select();
                (ExprKind::Index { base: base_expr, index, is_overloaded }, element)
            }
            Err(last) => {
                let unknown = self.nothing_found(Operation::Index, base_expr, last, at);
                self.check_unknown(unknown, vec![base_expr, index], &[])
            }
        }
    }
}
