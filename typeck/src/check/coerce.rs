//! Coercions: `!` to anything, unsizing, reborrowing through `Deref`, weakening pointers, functions to fn pointers.

use opaque_solver::{FnHeader, Head, Kind, Lang, Mutability, NoSolution, Predicate, PredicateKind, Ty, Verdict};

use super::Checker;
use crate::body::ExprId;
use crate::tree::{Conversion, ExprKind, ExprRef};

impl Checker<'_> {
    pub(super) fn coerce(&mut self, expr: ExprRef, target: Ty) {
        if self.try_coerce(expr, target).is_err() {
            self.report_mismatch(self.ty(expr), target, self.body.tail_of(self.tree[expr].origin).into());
        }
    }

    /// Adjusts `expr` in place to have the type `target`, or changes nothing.
    pub(super) fn try_coerce(&mut self, expr: ExprRef, target: Ty) -> Result<(), NoSolution> {
        let at = self.tree[expr].origin;
        let defined = self.opaque_defined_by(self.ty(expr), target);
        let source = self.current(self.ty(expr), at);
        // Goals that wait on a hidden type are tried once more while it is unknown, so that blanket impls guide them.
        let head = self.infcx.shallow(target);
        let target = if self.infcx.may_normalize(head) || self.infcx.is_guided_by_bounds(head) {
            self.current(target, at)
        } else {
            self.infcx.resolve(target)
        };
        if source.is_never() {
            self.diverging.push(target);
            self.convert(expr, Conversion::FromNever, target);
            return Ok(());
        }
        match (source.kind(), target.kind()) {
            _ if self.try_unsize(expr, source, target).is_ok() => {}
            (Kind::Ref(from), Kind::Ref(to)) if from >= to => self.reborrow(expr, source, target, to)?,
            (Kind::Ref(from) | Kind::Ptr(from), Kind::Ptr(to)) if from >= to && source.kind() != target.kind() => {
                let (pointee, _) = source.pointee().ok_or(NoSolution)?;
                self.try_unify(pointee, target.args()[0], at)?;
                self.weaken_pointer(expr, source, target.kind());
            }
            (Kind::FnDef(_) | Kind::FnPtr(_) | Kind::Closure(_), Kind::FnPtr(wanted))
                if source.kind() != target.kind() =>
            {
                let pointer = self.as_fn_pointer(source, at).ok_or(NoSolution)?;
                let Kind::FnPtr(header) = pointer.kind() else { return Err(NoSolution) };
                let header = FnHeader { is_unsafe: header.is_unsafe || wanted.is_unsafe, ..header };
                self.try_unify(Ty::new(Kind::FnPtr(header), pointer.args()), target, at)?;
                self.convert(expr, Conversion::ToFnPtr, target);
            }
            _ => self.try_unify(source, target, at)?,
        }
        if let Some(opaque) = defined {
            self.note_defining_use(opaque, self.site(at));
        }
        Ok(())
    }

    fn without_variables(&self, ty: Ty) -> Ty {
        ty.replace(opaque_solver::Flags::TYPE_VAR, &mut |part| part.is_var().then(|| Kind::Hole.into()))
    }

    pub(super) fn convert(&mut self, expr: ExprRef, how: Conversion, ty: Ty) {
        self.tree.wrap(expr, ty, |value| ExprKind::Convert { how, value });
    }

    pub(super) fn borrow(&mut self, expr: ExprRef, mutability: Mutability) {
        let ty = Ty::reference(Ty::erased(), self.ty(expr), mutability);
        self.tree.wrap(expr, ty, |place| ExprKind::Borrow { mutability, place });
    }

    pub(super) fn as_fn_pointer(&mut self, ty: Ty, at: ExprId) -> Option<Ty> {
        match ty.kind() {
            Kind::FnDef(def) => Some(self.normalize(self.infcx.cx.fn_item_signature(def, ty.args()), at)),
            Kind::FnPtr(_) => Some(ty),
            Kind::Closure(site) if !self.capturing.contains(&site) => ty.closure_parts().map(|parts| parts.signature),
            _ => None,
        }
    }

    /// Turns a reference or raw pointer into one with the head `to`, pointing at the same place.
    fn weaken_pointer(&mut self, expr: ExprRef, source: Ty, to: Kind) -> Ty {
        let (Some((pointee, _)), Kind::Ref(mutability) | Kind::Ptr(mutability)) = (source.pointee(), to) else {
            return source;
        };
        let ty = if to == Kind::Ref(mutability) {
            Ty::reference(Ty::erased(), pointee, mutability)
        } else {
            Ty::new(to, [pointee])
        };
        if matches!(source.kind(), Kind::Ref(_)) {
            self.tree.wrap(expr, pointee, ExprKind::Deref);
            self.tree.wrap(expr, ty, |place| ExprKind::Borrow { mutability, place });
        } else {
            self.convert(expr, Conversion::Pointer, ty);
        }
        ty
    }

    fn reborrow(&mut self, expr: ExprRef, source: Ty, target: Ty, mutability: Mutability) -> Result<(), NoSolution> {
        let at = self.tree[expr].origin;
        let mut steps = Vec::new();
        let mut ty = source;
        while let Some(step) = self.deref_step(ty, steps.len(), at) {
            ty = step.ty;
            steps.push(step);
            if self.try_unify(ty, target.referent(), at).is_ok() {
                // A shared reference is only copied, so the branches that give one write straight to its destination.
                if steps.len() > 1 || source.kind() != Kind::Ref(Mutability::Shared) || !self.tree.is_branching(expr) {
                    self.apply_derefs(expr, &steps);
                    self.borrow(expr, mutability);
                }
                return Ok(());
            }
        }
        Err(NoSolution)
    }

    fn try_unsize(&mut self, expr: ExprRef, source: Ty, target: Ty) -> Result<(), NoSolution> {
        let at = self.tree[expr].origin;
        let (from, to) = self.pointees(source, target).ok_or(NoSolution)?;
        let unsize = self.lang(Lang::Unsize).ok_or(NoSolution)?;
        let (from, to) = (self.current(from, at), self.infcx.resolve(to));
        let goal = Predicate::implements(unsize, [from, to]);
        if !self.unsizes(from, to, goal) {
            return Err(NoSolution);
        }
        self.require(goal, at);
        if to.kind() == Kind::Dyn && self.infcx.shallow(from).kind() != Kind::Dyn {
            self.written_objects.push((self.site(at), self.without_variables(to)));
        }
        if source.pointee().is_some() {
            self.weaken_pointer(expr, source, target.kind());
        } else if let Some(coerce_unsized) = self.lang(Lang::CoerceUnsized) {
            self.require(Predicate::implements(coerce_unsized, [source, target]), at);
        }
        self.convert(expr, Conversion::Unsize, target);
        Ok(())
    }

    /// What two pointers point to, if the first can be coerced to the second by unsizing that.
    fn pointees(&self, source: Ty, target: Ty) -> Option<(Ty, Ty)> {
        let (source, target) = (self.infcx.shallow(source), self.infcx.shallow(target));
        match (source.kind(), target.kind()) {
            (Kind::Ref(from), Kind::Ref(to) | Kind::Ptr(to)) | (Kind::Ptr(from), Kind::Ptr(to)) if from >= to => {
                Some((source.pointee()?.0, target.pointee()?.0))
            }
            (Kind::Adt(left), Kind::Adt(right)) if left == right => {
                let coerce_unsized = self.lang(Lang::CoerceUnsized)?;
                let impls = self.program.trait_impls(self.infcx.env().scope(), coerce_unsized, Head::of(source));
                let &def = impls.first()?;
                let header = self.program.impl_header(def).args;
                let changing =
                    header[0].args().iter().zip(header.get(1)?.args()).position(|(&a, b)| a != b && !a.is_region())?;
                let (from, to) = (source.args()[changing], target.args()[changing]);
                let wraps_a_pointer =
                    self.program.predicates(def).iter().any(|it| it.kind == PredicateKind::Trait(coerce_unsized));
                if wraps_a_pointer { self.pointees(from, to) } else { Some((from, to)) }
            }
            _ => None,
        }
    }

    /// Whether to commit to unsizing. The shapes decide; the bounds that it needs are proven afterwards.
    fn unsizes(&mut self, from: Ty, to: Ty, goal: Predicate) -> bool {
        let (from, to) = (self.infcx.shallow(from), self.infcx.shallow(to));
        match (from.kind(), to.kind()) {
            (Kind::Unknown(_), _) => false,
            (Kind::Array, Kind::Slice) => true,
            (Kind::Dyn, Kind::Dyn) => self.infcx.probe(|infcx| infcx.evaluate(goal).verdict) != Verdict::Fails,
            (_, Kind::Dyn) => {
                !from.is_general_var() || self.is_bound_to_be_sized(from) || self.infcx.is_guided_by_bounds(from)
            }
            (Kind::Adt(left), Kind::Adt(right)) if left == right && from != to => {
                match (self.infcx.last_field(from), self.infcx.last_field(to)) {
                    (Some(from), Some(to)) => self.unsizes(from, to, goal) && self.may_hold(goal),
                    _ => false,
                }
            }
            _ => false,
        }
    }
}
