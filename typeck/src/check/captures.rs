//! What each closure captures, how, and so which `Fn` traits it has.

use opaque_solver::{AdtKind, Args, ClosureKind, Flags, Kind, Lang, Mutability, Predicate, Scalar, Ty, Verdict};
use rustc_hash::FxHashSet;

use super::Checker;
use crate::body::{ExprId, LocalId};
use crate::place::{Projection, spell};
use crate::tree::{CallVia, CapturedPlace, ExprKind, ExprRef, OperatorForm, PatKind, PatRef, TypedStatement};
use crate::{Capture, CaptureMode};

type Place = crate::place::Place<LocalId>;

/// The uses of locals met so far, in the order they occur.
#[derive(Default)]
struct Uses {
    places: Vec<CapturedPlace>,
    declared: FxHashSet<LocalId>,
}

/// `None` is a use by value, which copies or moves as the type decides.
type Usage = Option<Mutability>;

impl Checker<'_> {
    pub(super) fn infer_captures(&mut self) {
        if self.tree.exprs.iter().any(|expr| matches!(expr.kind, ExprKind::Closure { .. })) {
            self.use_expr(self.tree.root, None, &mut Uses::default());
        }
    }

    fn use_expr(&mut self, expr: ExprRef, usage: Usage, uses: &mut Uses) {
        let place = self.walk(expr, usage.unwrap_or(Mutability::Shared), uses);
        self.use_place(place, usage, self.tree[expr].origin, uses);
    }

    fn use_place(&mut self, place: Option<Place>, usage: Usage, origin: ExprId, uses: &mut Uses) {
        let Some(place) = place else { return };
        let mode = match usage {
            Some(Mutability::Mut) => CaptureMode::ByMutRef,
            None if !self.holds(Lang::Copy, place.ty(self.tree[place.base])) => CaptureMode::ByValue,
            _ => CaptureMode::ByRef,
        };
        uses.places.push(CapturedPlace { place, mode, origin });
    }

    fn holds(&mut self, item: Lang, ty: Ty) -> bool {
        let goal = self.lang(item).map(|def| Predicate::implements(def, [ty]));
        goal.is_some_and(|goal| self.infcx.probe(|infcx| infcx.evaluate(goal).verdict) != Verdict::Fails)
    }

    /// Notes the uses inside `expr`. If it is a place in a local, gives that back for the caller to use.
    /// `access` is how an overloaded place borrows its base.
    fn walk(&mut self, expr: ExprRef, access: Mutability, uses: &mut Uses) -> Option<Place> {
        let ty = self.tree[expr].ty;
        let extend = |place: Option<Place>, step| place.map(|place| place.project(step, ty));
        let values: Vec<ExprRef> = match self.tree[expr].kind.clone() {
            ExprKind::Local(local) => return Some(local.into()),
            ExprKind::Field { base, index } => return extend(self.walk(base, access, uses), Projection::Field(index)),
            ExprKind::Deref(base) => {
                let is_shared = matches!(self.ty(base).kind(), Kind::Ref(Mutability::Shared) | Kind::Ptr(_));
                return extend(
                    self.walk(base, if is_shared { Mutability::Shared } else { access }, uses),
                    Projection::Deref,
                );
            }
            ExprKind::Index { base, index, is_overloaded: false } => {
                self.use_expr(index, None, uses);
                return extend(self.walk(base, access, uses), Projection::Index);
            }
            ExprKind::Index { base, index, .. } => self.borrowing(base, access, vec![index], uses),
            ExprKind::OverloadedDeref(base) => self.borrowing(base, access, Vec::new(), uses),
            ExprKind::Borrow { mutability, place } => self.borrowing(place, mutability, Vec::new(), uses),
            ExprKind::Assign { target, value } => self.borrowing(target, Mutability::Mut, vec![value], uses),
            ExprKind::Operator { form: OperatorForm::Assignment, operands, .. } => {
                self.borrowing(operands[0], Mutability::Mut, vec![operands[1]], uses)
            }
            ExprKind::Operator { form: OperatorForm::Comparison, operands, .. } => {
                operands.into_iter().for_each(|operand| self.use_expr(operand, Some(Mutability::Shared), uses));
                Vec::new()
            }
            ExprKind::Call { callee, args, via } => {
                let usage = callee_usage(self.infcx.resolve(self.ty(callee)), via);
                self.use_expr(callee, usage, uses);
                args
            }
            ExprKind::Aggregate { fields, base, .. } => {
                base.into_iter().for_each(|base| self.use_remaining_fields(base, &fields, uses));
                fields.into_iter().map(|field| field.1).collect()
            }
            ExprKind::Block { statements, tail } => {
                statements.into_iter().for_each(|statement| self.walk_statement(statement, uses));
                Vec::from_iter(tail)
            }
            ExprKind::Let { pat, value } => self.matching(value, &[pat], Vec::new(), uses),
            ExprKind::Match { scrutinee, arms } => {
                let pats: Vec<PatRef> = arms.iter().map(|arm| arm.pat).collect();
                self.matching(
                    scrutinee,
                    &pats,
                    arms.iter().flat_map(|arm| arm.guard.into_iter().chain([arm.body])).collect(),
                    uses,
                )
            }
            ExprKind::Closure { is_move, params, body, .. } => {
                self.walk_closure(expr, is_move, &params, body, uses);
                Vec::new()
            }
            ExprKind::Plain(operands) | ExprKind::Operator { operands, .. } => operands,
            ExprKind::Convert { value, .. }
            | ExprKind::Ascribe { value, .. }
            | ExprKind::Loop(value)
            | ExprKind::Await(value) => vec![value],
            ExprKind::If { condition, then, otherwise } => [condition, then].into_iter().chain(otherwise).collect(),
            ExprKind::Logical { left, right, .. } => vec![left, right],
            ExprKind::Break { value, .. } | ExprKind::Return(value) => Vec::from_iter(value),
            ExprKind::Item(_) | ExprKind::Static(_) | ExprKind::Continue { .. } => Vec::new(),
        };
        values.into_iter().for_each(|value| self.use_expr(value, None, uses));
        None
    }

    fn borrowing(
        &mut self,
        place: ExprRef,
        mutability: Mutability,
        then: Vec<ExprRef>,
        uses: &mut Uses,
    ) -> Vec<ExprRef> {
        self.use_expr(place, Some(mutability), uses);
        then
    }

    fn matching(&mut self, scrutinee: ExprRef, pats: &[PatRef], then: Vec<ExprRef>, uses: &mut Uses) -> Vec<ExprRef> {
        let access = self.tree.access_of(pats.iter().copied());
        let (place, origin) = (self.walk(scrutinee, access, uses), self.tree[scrutinee].origin);
        if self.edition < 2021 {
            self.use_place(place.clone(), Some(Mutability::Shared), origin, uses);
        }
        pats.iter().for_each(|&pat| self.walk_pat(pat, place.clone(), origin, uses));
        then
    }

    fn walk_statement(&mut self, statement: TypedStatement, uses: &mut Uses) {
        match statement {
            TypedStatement::Expr(expr) => self.use_expr(expr, None, uses),
            TypedStatement::Let { pat, value: None, .. } => self.walk_pat(pat, None, self.body.root, uses),
            TypedStatement::Let { pat, value: Some(value), otherwise, .. } => {
                self.matching(value, &[pat], Vec::from_iter(otherwise), uses)
                    .into_iter()
                    .for_each(|it| self.use_expr(it, None, uses));
            }
        }
    }

    fn use_remaining_fields(&mut self, base: ExprRef, given: &[(usize, ExprRef)], uses: &mut Uses) {
        let (place, ty) = (self.walk(base, Mutability::Shared, uses), self.infcx.resolve(self.ty(base)));
        let Some(adt) = ty.def().filter(|_| matches!(ty.kind(), Kind::Adt(_))).map(|def| self.program.adt(def)) else {
            return;
        };
        let origin = self.tree[base].origin;
        for (index, field) in adt.fields().enumerate() {
            if !given.iter().any(|field| field.0 == index) {
                let field_ty = self.normalize(field.ty.subst(&ty.args()), origin);
                self.use_place(
                    place.clone().map(|place| place.project(Projection::Field(index), field_ty)),
                    None,
                    origin,
                    uses,
                );
            }
        }
    }

    fn walk_pat(&mut self, pat: PatRef, place: Option<Place>, origin: ExprId, uses: &mut Uses) {
        let kind = self.tree[pat].kind.clone();
        let is_slice = self.infcx.shallow(self.tree[pat].ty).kind() == Kind::Slice;
        if is_slice && matches!(&kind, PatKind::Slice { elements, rest, .. } if !elements.is_empty() || rest.is_none())
            || matches!(kind, PatKind::Test | PatKind::Fields { is_refutable: true, .. })
        {
            self.use_place(place.clone(), Some(Mutability::Shared), origin, uses);
        }
        match kind {
            PatKind::Binding { local, by_ref, .. } => {
                uses.declared.insert(local);
                self.use_place(place.clone(), by_ref, origin, uses);
            }
            PatKind::Assign(target) => {
                self.use_place(place, None, origin, uses);
                return self.use_expr(target, Some(Mutability::Mut), uses);
            }
            _ => {}
        }
        for (step, part) in self.tree.subpatterns(pat) {
            let inner = place.clone().map(|place| match step {
                Some(step) => place.project(step, self.tree[part].ty),
                None => place,
            });
            self.walk_pat(part, inner, origin, uses);
        }
    }

    fn walk_closure(&mut self, closure: ExprRef, is_move: bool, params: &[PatRef], body: ExprRef, outer: &mut Uses) {
        let (ty, at) = (self.ty(closure), self.tree[closure].origin);
        let mut uses = Uses::default();
        params.iter().for_each(|&pat| self.walk_pat(pat, None, at, &mut uses));
        self.use_expr(body, None, &mut uses);
        let (mut kind, mut lends) = (ClosureKind::Fn, false);
        let mut captured: Vec<CapturedPlace> = Vec::new();
        for mut used in uses.places.into_iter().filter(|used| !uses.declared.contains(&used.place.base)) {
            self.stop_at_what_cannot_be_split(&mut used);
            kind = kind.max(match used.mode {
                CaptureMode::ByRef => ClosureKind::Fn,
                CaptureMode::ByMutRef => ClosureKind::FnMut,
                CaptureMode::ByValue => ClosureKind::FnOnce,
            });
            lends |= used.mode == CaptureMode::ByMutRef || (is_move && !self.is_behind_shared_reference(&used.place));
            self.shorten_for_mode(&mut used, is_move);
            merge_capture(&mut captured, used);
        }
        let type_of = |it: &CapturedPlace| it.place.ty(self.tree[it.place.base]);
        let captures: Vec<Capture> = (captured.iter())
            .map(|it| Capture {
                name: self.place_name(&it.place),
                mode: it.mode,
                ty: type_of(it),
                site: self.site(it.origin),
            })
            .collect();
        let mut held = Ty::tuple(captures.iter().map(|capture| capture.mode.applied_to(capture.ty)));
        // Code that was not understood may use anything.
        if let Some(&gap) = self.checked.gaps.iter().find(|gap| self.body.has_syntax_errors && gap.site.is_some()) {
            held = Ty::tuple(held.args().into_iter().chain([gap.into()]));
        }
        let slots = match ty.kind() {
            Kind::Coroutine(_) => vec![(ty.args()[1], held)],
            Kind::Closure(_) | Kind::AsyncClosure(_) => {
                // A kind that the bounds gave stays, whatever the body needs.
                let kind =
                    if let Kind::ClosureKind(given) = self.infcx.shallow(ty.args()[0]).kind() { given } else { kind };
                let lends = Kind::Const(Scalar::Bool(lends && kind != ClosureKind::FnOnce)).into();
                let of_async = Args::from_iter(matches!(ty.kind(), Kind::AsyncClosure(_)).then_some(lends));
                vec![(ty.args()[0], Ty::new(Kind::ClosureKind(kind), of_async)), (ty.args()[2], held)]
            }
            _ => Vec::new(),
        };
        for (slot, value) in slots {
            if self.infcx.resolve(slot).has(Flags::TYPE_VAR) && self.try_unify(slot, value, at).is_err() {
                self.report_capture_of_itself(ty, slot, at);
            }
        }
        self.checked.captures.insert(at.into(), captures);
        for it in &captured {
            let usage = [Some(Mutability::Shared), Some(Mutability::Mut), None][it.mode as usize];
            self.use_place(Some(it.place.clone()), usage, it.origin, outer);
        }
        if let ExprKind::Closure { captured: slot, .. } = &mut self.tree[closure].kind {
            *slot = captured;
        }
    }

    fn base_of_step(&self, place: &Place, step: usize) -> Ty {
        self.infcx.shallow(place.type_along(self.tree[place.base], step))
    }

    fn is_behind_shared_reference(&self, place: &Place) -> bool {
        (0..place.projections.len()).any(|step| self.base_of_step(place, step).kind() == Kind::Ref(Mutability::Shared))
    }

    /// A capture ends before a raw pointer's target, an element, a variant, and a field of a union or packed struct.
    fn stop_at_what_cannot_be_split(&self, used: &mut CapturedPlace) {
        let place = &used.place;
        let through_pointer =
            (0..place.projections.len()).any(|step| matches!(self.base_of_step(place, step).kind(), Kind::Ptr(_)));
        let end = (0..place.projections.len()).find(|&step| {
            match (place.projections[step].0, self.base_of_step(place, step).kind()) {
                (_, Kind::Ptr(_)) => true,
                (Projection::Field(_), Kind::Adt(def)) => {
                    self.program.adt(def).kind == AdtKind::Union || self.program.adt(def).is_packed
                }
                (step, _) => !matches!(step, Projection::Field(_) | Projection::Deref),
            }
        });
        if through_pointer {
            used.mode = CaptureMode::ByRef;
        }
        used.place.projections.truncate(if self.edition < 2021 { 0 } else { end.unwrap_or(usize::MAX) });
    }

    fn shorten_for_mode(&mut self, used: &mut CapturedPlace, is_move: bool) {
        let place = used.place.clone();
        let derefs = || (0..place.projections.len()).filter(|&step| place.projections[step].0 == Projection::Deref);
        let end = if is_move || used.mode == CaptureMode::ByValue {
            used.mode = CaptureMode::ByValue;
            let end = derefs().next().unwrap_or(place.projections.len());
            // Nothing can be moved out of a type with a destructor.
            let moves = !self.holds(Lang::Copy, self.base_of_step(&place, end));
            (0..end).find(|&step| moves && self.holds(Lang::Drop, self.base_of_step(&place, step))).unwrap_or(end)
        } else {
            // Behind a shared reference, nothing is gained by borrowing less than all of it.
            let last = derefs()
                .next_back()
                .filter(|&step| self.base_of_step(&place, step).kind() == Kind::Ref(Mutability::Shared));
            last.map_or(place.projections.len(), |step| step + 1)
        };
        used.place.projections.truncate(end);
    }

    fn place_name(&self, place: &Place) -> String {
        let projections: Vec<_> = place.projections.iter().map(|&(step, ty)| (step, self.infcx.shallow(ty))).collect();
        spell(self.program, self.body.locals[place.base.0 as usize].as_str(), self.base_of_step(place, 0), &projections)
    }
}

impl CaptureMode {
    /// The type that a closure holds for a place of type `ty`.
    pub(crate) fn applied_to(self, ty: Ty) -> Ty {
        match self {
            CaptureMode::ByRef => Ty::reference(Ty::erased(), ty, Mutability::Shared),
            CaptureMode::ByMutRef => Ty::reference(Ty::erased(), ty, Mutability::Mut),
            CaptureMode::ByValue => ty,
        }
    }
}

/// How a call uses its callee: borrowed, or (`None`) by value.
pub(crate) fn callee_usage(callee: Ty, via: CallVia) -> Usage {
    let kind = match (via, callee.closure_parts().map(|parts| parts.kind.kind())) {
        (CallVia::Trait { kind, .. }, _) | (_, Some(Kind::ClosureKind(kind))) => kind,
        _ => ClosureKind::FnOnce,
    };
    match kind {
        ClosureKind::Fn => Some(Mutability::Shared),
        ClosureKind::FnMut => Some(Mutability::Mut),
        ClosureKind::FnOnce => None,
    }
}

/// Adds a capture. Where one place contains another, the outer one is captured, in the stronger mode.
fn merge_capture(captured: &mut Vec<CapturedPlace>, mut new: CapturedPlace) {
    let position = captured.iter().position(|known| known.place.overlaps(&new.place)).unwrap_or(captured.len());
    let place = new.place.clone();
    for known in captured.extract_if(.., |known| known.place.overlaps(&place)) {
        new.mode = new.mode.max(known.mode);
        if known.place.projections.len() <= new.place.projections.len() {
            (new.place, new.origin) = (known.place, known.origin);
        }
    }
    captured.insert(position, new);
}
