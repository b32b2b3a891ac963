//! Places, temporaries and borrows.

use opaque_solver::{Args, ItemKind, Kind, Lang, Mutability, Predicate, Scalar, Ty};

use super::Builder;
use crate::body::{ExprId, LocalId};
use crate::check::is_scalar;
use crate::mir::{BorrowKind, Callee, Local, Operand, Place, Role, Rvalue, StatementKind};
use crate::place::Projection;
use crate::tree::{CallVia, ExprKind, ExprRef, OperatorForm};

/// A place that may start at a variable from outside the closure. Which capture holds it depends on all of its projections.
#[derive(Clone)]
pub(super) enum Path {
    Own(Place),
    Outer(crate::place::Place<LocalId>),
}

impl From<Place> for Path {
    fn from(place: Place) -> Path {
        Path::Own(place)
    }
}

impl Path {
    pub fn project(self, projection: Projection, ty: Ty) -> Path {
        match self {
            Path::Own(place) => Path::Own(place.project(projection, ty)),
            Path::Outer(place) => Path::Outer(place.project(projection, ty)),
        }
    }
}

impl Builder<'_, '_> {
    pub(super) fn variable(&self, variable: LocalId) -> Path {
        self.variables.get(&variable).map_or_else(|| Path::Outer(variable.into()), |place| place.clone().into())
    }

    /// `None` for a place that the closure names and does not capture, as in `let _ = outer;`.
    pub(super) fn resolve(&self, path: &Path) -> Option<Place> {
        let outer = match path {
            Path::Own(place) => return Some(place.clone()),
            Path::Outer(outer) => outer,
        };
        let (index, capture) = self.captured.iter().enumerate().find(|(_, it)| it.place.is_prefix_of(outer))?;
        let mut place = Place::from(*self.graph.inputs.first()?);
        if let Some((captures, _)) = self.graph.ty(&place).pointee() {
            place = place.project(Projection::Deref, captures);
        }
        let ty = capture.place.ty(self.tree[outer.base]);
        place = place.project(Projection::Field(index), capture.mode.applied_to(ty));
        if capture.is_by_ref() {
            place = place.project(Projection::Deref, ty);
        }
        place.projections.extend(&outer.projections[capture.place.projections.len()..]);
        Some(place)
    }

    pub(super) fn place(&mut self, expr: ExprRef, access: Mutability) -> Option<Place> {
        let path = self.path(expr, access);
        self.resolve(&path)
    }

    /// `access` is how an overloaded place borrows its base.
    pub(super) fn path(&mut self, expr: ExprRef, access: Mutability) -> Path {
        let (ty, origin) = (self.tree[expr].ty, self.tree[expr].origin);
        self.note_gap(expr);
        match self.tree[expr].kind {
            ExprKind::Local(variable) => self.variable(variable),
            ExprKind::Field { base, index } => self.path(base, access).project(Projection::Field(index), ty),
            ExprKind::Deref(base) => {
                let is_shared = matches!(self.tree[base].ty.kind(), Kind::Ref(Mutability::Shared) | Kind::Ptr(_));
                self.path(base, if is_shared { Mutability::Shared } else { access }).project(Projection::Deref, ty)
            }
            ExprKind::Index { base, index, is_overloaded: false } => {
                let sequence = self.path(base, access);
                self.with_operands(origin, |this| {
                    let check = Rvalue::Plain(Ty::unit(), vec![this.operand(index)]);
                    this.emit_unwinding(StatementKind::Assign(this.discarded.into(), check), origin);
                });
                sequence.project(Projection::Index, ty)
            }
            ExprKind::Index { base, index, .. } => self.overloaded_place(expr, base, Some(index), access),
            ExprKind::OverloadedDeref(base) => self.overloaded_place(expr, base, None, access),
            ExprKind::Static(def) => {
                let address = Ty::reference(Ty::erased(), ty, Mutability::Shared);
                let address = self.declare(address, Role::Static, origin.into(), self.scope_of_temporary(origin));
                self.assign(address.into(), Rvalue::Static(def), origin);
                Place::from(address).project(Projection::Deref, ty).into()
            }
            _ if (access == Mutability::Shared || is_empty_array(ty)) && self.is_constant(expr) => {
                let constant = Place::from(self.new_local(ty, Role::Promoted, origin.into()));
                self.lower(expr, &constant);
                constant.into()
            }
            _ => Place::from(self.temporary(expr, ty, self.scope_of_temporary(origin))).into(),
        }
    }

    /// Whether `base` may have `DerefMut`, or `IndexMut`. If not, the borrow check meets a change behind `&`.
    fn lends_mutably(&self, base: ExprRef, index: Option<ExprRef>) -> bool {
        let (engine, needed) = (self.source.engine, if index.is_some() { Lang::IndexMut } else { Lang::DerefMut });
        let args = Args::from_iter([base].into_iter().chain(index).map(|it| self.tree[it].ty));
        let is_lacking = |def| engine.surely_fails(Predicate::implements(def, args), engine.env(self.source.owner));
        !engine.program.lang_item(needed).is_some_and(is_lacking) || !engine.knows_where_clauses(self.source.owner)
    }

    fn overloaded_place(&mut self, expr: ExprRef, base: ExprRef, index: Option<ExprRef>, access: Mutability) -> Path {
        let (ty, origin) = (self.tree[expr].ty, self.tree[expr].origin);
        let access =
            if access == Mutability::Mut && self.lends_mutably(base, index) { access } else { Mutability::Shared };
        let reference = Ty::reference(Ty::erased(), ty, access);
        let reference = self.declare(reference, Role::Temporary, origin.into(), self.scope_of_temporary(origin));
        self.with_operands(origin, |this| {
            let mut operands = vec![this.borrowed_operand(base, access.into())];
            operands.extend(index.map(|index| this.operand(index)));
            let call = Rvalue::Call(if index.is_some() { Callee::Index } else { Callee::Deref }, operands);
            this.emit_unwinding(StatementKind::Assign(reference.into(), call), origin);
        });
        Place::from(reference).project(Projection::Deref, ty).into()
    }

    pub(super) fn scope_of_temporary(&self, origin: ExprId) -> usize {
        if self.source.extended.contains(&origin) { self.scopes.extended } else { self.scopes.temporaries }
    }

    /// Evaluates `expr` into a new local of type `ty`, which ends with the scope at `depth`.
    pub(super) fn temporary(&mut self, expr: ExprRef, ty: Ty, depth: usize) -> Local {
        let local = self.declare(ty, Role::Temporary, self.tree[expr].origin.into(), depth);
        self.lower(expr, &local.into());
        self.schedule_drop(local, depth);
        local
    }

    pub(super) fn operand(&mut self, expr: ExprRef) -> Operand {
        let ty = self.tree[expr].ty;
        match &self.tree[expr].kind {
            ExprKind::Item(item) => Operand::Item(*item, ty),
            ExprKind::Plain(operands) if operands.is_empty() && ty.gap().is_none() && !ty.is_never() => {
                Operand::Constant(ty)
            }
            _ => Operand::Move(self.temporary(expr, ty, self.depth()).into()),
        }
    }

    /// An operand that holds `value` until the innermost scope ends.
    pub(super) fn computed_operand(&mut self, value: Rvalue, ty: Ty, origin: ExprId) -> Operand {
        let local = self.declare(ty, Role::Temporary, origin.into(), self.depth());
        self.assign(local.into(), value, origin);
        Operand::Move(local.into())
    }

    pub(super) fn borrowed_operand(&mut self, expr: ExprRef, kind: BorrowKind) -> Operand {
        let borrow = self.borrow(expr, kind);
        let ty = Ty::reference(Ty::erased(), self.tree[expr].ty, kind.mutability());
        self.computed_operand(borrow, ty, self.tree[expr].origin)
    }

    pub(super) fn borrow(&mut self, expr: ExprRef, kind: BorrowKind) -> Rvalue {
        self.place(expr, kind.mutability()).map_or_else(unknown, |place| Rvalue::Borrow(kind, place))
    }

    /// The value of a place, copied or moved as its type decides.
    pub(super) fn consume(&mut self, place: Place) -> Operand {
        if self.source.destructors.is_copy(self.graph.ty(&place)) { Operand::Copy(place) } else { Operand::Move(place) }
    }

    /// Whether a borrow of `expr` points into a constant.
    fn is_constant(&self, expr: ExprRef) -> bool {
        let (tree, program) = (self.tree, self.source.engine.program);
        let all = |exprs: &[ExprRef]| exprs.iter().all(|&expr| self.is_constant(expr));
        match &tree[expr].kind {
            _ if self.source.extended_by_constants.contains(&tree[expr].origin) => true,
            ExprKind::Item(_) => true,
            ExprKind::Plain(operands) => !tree[expr].ty.is_unknown() && all(operands),
            ExprKind::Operator { form: OperatorForm::ByValue | OperatorForm::Comparison, operands, .. } => {
                operands.iter().all(|&operand| is_scalar(tree[operand].ty)) && all(operands)
            }
            ExprKind::Aggregate { fields, base, .. } => {
                let has_destructor = self.source.destructors.drop_impl(tree[expr].ty).is_some();
                fields.iter().all(|field| self.is_constant(field.1)) && all(base.as_slice()) && !has_destructor
            }
            ExprKind::Call { callee, args, via: CallVia::Signature } => match tree[*callee].ty.kind() {
                Kind::FnDef(def) if program.item(def).kind == ItemKind::Variant => {
                    all(args) && self.source.destructors.drop_impl(tree[expr].ty).is_none()
                }
                Kind::FnDef(def) => all(args) && program.is_promotable(def),
                _ => false,
            },
            ExprKind::Closure { captured, .. } => {
                captured.is_empty() && matches!(tree[expr].ty.kind(), Kind::Closure(_) | Kind::AsyncClosure(_))
            }
            ExprKind::Block { statements, tail } => {
                self.source.body.const_blocks.contains(&tree[expr].origin)
                    || (statements.is_empty() && all(tail.as_slice()))
            }
            &ExprKind::Index { base, index, is_overloaded: false } => all(&[base, index]),
            &ExprKind::Ascribe { value: inner, .. }
            | &ExprKind::Convert { value: inner, .. }
            | &ExprKind::Borrow { place: inner, .. }
            | &ExprKind::Field { base: inner, .. }
            | &ExprKind::Deref(inner) => self.is_constant(inner),
            _ => false,
        }
    }
}

pub(super) fn unknown() -> Rvalue {
    Rvalue::Unknown { places: Vec::new(), may_diverge: false }
}

fn is_empty_array(ty: Ty) -> bool {
    ty.array_length().is_some_and(|length| length.kind() == Kind::Const(Scalar::Int(0)))
}

impl From<Mutability> for BorrowKind {
    fn from(mutability: Mutability) -> BorrowKind {
        if mutability == Mutability::Mut { BorrowKind::Mut } else { BorrowKind::Shared }
    }
}

impl BorrowKind {
    pub fn mutability(self) -> Mutability {
        match self {
            BorrowKind::Shared => Mutability::Shared,
            BorrowKind::Raw(mutability) => mutability,
            BorrowKind::Mut | BorrowKind::TwoPhase | BorrowKind::Unique => Mutability::Mut,
        }
    }
}
