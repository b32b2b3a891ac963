//! The constraints of expressions.

use opaque_solver::{Args, Flags, ItemKind, Kind, Lang, MemberKind, Mutability, Predicate, Ty};

use super::RegionChecker;
use super::places::Place;
use crate::CaptureMode;
use crate::tree::{CallVia, CapturedPlace, Conversion, ExprKind, ExprRef, ItemUse, PatRef, TypedStatement};

impl RegionChecker<'_> {
    /// Evaluates an expression into a temporary, and gives that temporary's type.
    pub(super) fn value(&mut self, expr: ExprRef) -> Ty {
        let temporary = self.fresh(self.tree[expr].ty);
        self.store(expr, temporary);
        temporary
    }

    /// Evaluates an expression into a place of type `destination`. Branches each write to it directly, so that one
    /// which passes an opaque on does not define it.
    pub(super) fn store(&mut self, expr: ExprRef, destination: Ty) {
        self.engine.program.unwind_if_cancelled();
        let tree = self.tree;
        let origin = tree[expr].origin;
        match &tree[expr].kind {
            ExprKind::Block { statements, tail } => {
                self.breaks.push((origin, destination));
                statements.iter().for_each(|statement| self.statement(statement));
                match *tail {
                    Some(tail) => self.store(tail, destination),
                    None => self.store_plain(expr, destination),
                }
                self.breaks.pop();
            }
            &ExprKind::If { condition, then, otherwise } => {
                self.value(condition);
                [then].into_iter().chain(otherwise).for_each(|branch| self.store(branch, destination));
            }
            ExprKind::Match { scrutinee, arms } => {
                let place = self.place(*scrutinee);
                for arm in arms {
                    self.bind(arm.pat, &place);
                    self.values(arm.guard);
                    self.store(arm.body, destination);
                }
            }
            &ExprKind::Loop(body) => {
                self.breaks.push((origin, destination));
                self.value(body);
                self.breaks.pop();
            }
            &ExprKind::Convert { how: Conversion::FromNever, value } => self.values([value]),
            _ => {
                self.at = origin;
                let Some(mut computed) = self.compute(expr) else { return self.store_plain(expr, destination) };
                self.at = origin;
                // A hidden type may be a supertype of the value that defines it.
                if destination.has(Flags::OPAQUE) {
                    let supertype = self.fresh(tree[expr].ty);
                    self.flow(computed, supertype);
                    computed = supertype;
                }
                self.flow(computed, destination);
            }
        }
    }

    /// A value with no lifetimes to follow still defines the opaque that it is stored in.
    fn store_plain(&mut self, expr: ExprRef, destination: Ty) {
        let ty = self.tree[expr].ty;
        if destination.has(Flags::OPAQUE) && !ty.has(Flags::ERASED | Flags::OPAQUE) && !ty.is_never() {
            self.flow(ty, destination);
        }
    }

    fn values(&mut self, exprs: impl IntoIterator<Item = ExprRef>) {
        exprs.into_iter().for_each(|expr| _ = self.value(expr));
    }

    /// The type of an expression that is no branch. `None` if it has no value worth following.
    fn compute(&mut self, expr: ExprRef) -> Option<Ty> {
        let tree = self.tree;
        let erased = tree[expr].ty;
        match &tree[expr].kind {
            ExprKind::Plain(operands) => {
                self.values(operands.iter().copied());
                return Some(self.fresh(erased));
            }
            ExprKind::Item(item) => return Some(self.item(item, erased)),
            &ExprKind::Borrow { mutability, place } => {
                let place = self.place(place);
                let is_raw = matches!(erased.kind(), Kind::Ptr(_));
                return Some(if is_raw { Ty::new(erased.kind(), [place.ty]) } else { self.borrow(&place, mutability) });
            }
            ExprKind::Call { callee, args, via } => return self.call(*callee, args, *via),
            ExprKind::Operator { trait_def, operands, .. } => {
                let args: Args = operands.iter().map(|&operand| self.value(operand)).collect();
                self.require(Predicate::implements(*trait_def, args));
                let members = self.engine.program.members(*trait_def);
                let output = members.iter().find(|member| member.kind == MemberKind::Type)?;
                return Some(self.normalize(Ty::new(Kind::Projection(output.def), args)));
            }
            &ExprKind::Convert { how, value } => return self.convert(how, value, erased),
            &ExprKind::Ascribe { written, value } => {
                let ty = self.value(value);
                self.ascribe(ty, written);
                return Some(ty);
            }
            ExprKind::Aggregate { variant, fields, base } => {
                return Some(self.aggregate(erased, *variant, fields, *base));
            }
            ExprKind::Closure { params, body, captured, .. } => return self.closure(expr, params, *body, captured),
            &ExprKind::Await(future) => {
                let future = self.value(future);
                let output = self.infcx.cx.associated_type(Lang::Future, "Output")?;
                return Some(self.normalize(Ty::new(Kind::Projection(output), [future])));
            }
            &ExprKind::Assign { target, value } => {
                let target = self.place(target);
                self.store(value, target.ty);
            }
            &ExprKind::Let { pat, value } => {
                let place = self.place(value);
                self.bind(pat, &place);
            }
            &ExprKind::Logical { left, right } => self.values([left, right]),
            &ExprKind::Break { target, value } => {
                let &(_, destination) = self.breaks.iter().rfind(|open| open.0 == target)?;
                self.store(value?, destination);
            }
            &ExprKind::Return(value) => self.store(value?, self.returns),
            _ if tree.is_place(expr) => return Some(self.place(expr).ty),
            _ => {}
        }
        None
    }

    fn statement(&mut self, statement: &TypedStatement) {
        match *statement {
            TypedStatement::Expr(expr) => self.values([expr]),
            TypedStatement::Let { pat, written, value, otherwise } => {
                let place = match (value, written) {
                    (Some(value), None) => self.place(value),
                    (Some(value), Some(_)) if self.binds_by_reference(pat) => self.place(value),
                    _ => {
                        let declared = self.fresh(self.tree[pat].ty);
                        written.into_iter().for_each(|written| self.ascribe(declared, written));
                        value.into_iter().for_each(|value| self.store(value, declared));
                        Place::owned(declared)
                    }
                };
                if let (Some(written), Some(local)) = (written, self.whole_binding(pat)) {
                    self.ascribe(local, written);
                }
                self.bind(pat, &place);
                self.values(otherwise);
            }
        }
    }

    fn item(&mut self, item: &ItemUse, erased: Ty) -> Ty {
        let program = self.engine.program;
        let args = item.args.map(|arg| self.fresh(arg));
        args.into_iter().zip(item.written_args).for_each(|(arg, written)| self.ascribe(arg, written));
        if let (Some(written), Some(container)) = (item.written_self, program.item(item.def).parent) {
            let self_ty = self.normalize(program.impl_header(container).args[0].subst(&args));
            self.ascribe(self_ty, written);
        }
        self.require_predicates(item.def, args);
        match program.item(item.def).kind {
            ItemKind::Const => self.normalize(program.declared_type(item.def).map_or(erased, |ty| ty.subst(&args))),
            _ => Ty::new(Kind::FnDef(item.def), args),
        }
    }

    fn call(&mut self, callee: ExprRef, args: &[ExprRef], via: CallVia) -> Option<Ty> {
        let place = self.place(callee);
        let signature = match via {
            CallVia::Signature => {
                let callee = self.structure_of(place.ty);
                self.infcx.call_signature(callee).map(|(_, signature)| signature)
            }
            CallVia::Trait { def, output, .. } => {
                let callee = self.infcx.resolve(place.ty);
                let inputs = Ty::tuple(args.iter().map(|&arg| self.value(arg)).collect::<Vec<_>>());
                self.require(Predicate::implements(def, [callee, inputs]));
                // The future of an `AsyncFn` call borrows the callee.
                let borrow = self.borrow(&place, Mutability::Shared).args()[0];
                let arity = self.engine.program.generics(output).params.len();
                let args: Args = [callee, inputs, borrow].into_iter().take(arity).collect();
                return Some(self.normalize(Ty::new(Kind::Projection(output), args)));
            }
        };
        let Some(signature) = signature else {
            self.is_exact = false;
            self.values(args.iter().copied());
            return None;
        };
        self.solve();
        let signature = signature.map(|ty| self.infcx.resolve(ty));
        let (inputs, output) = signature.split_output();
        for (&arg, &input) in args.iter().zip(inputs) {
            let value = self.value(arg);
            self.flow(value, input);
        }
        self.values(args.iter().copied().skip(inputs.len()));
        signature.into_iter().for_each(|ty| self.require_well_formed(ty));
        Some(output)
    }

    fn convert(&mut self, how: Conversion, value: ExprRef, erased: Ty) -> Option<Ty> {
        let source = self.value(value);
        match how {
            Conversion::FromNever => None,
            Conversion::Pointer => Some(Ty::new(erased.kind(), source.args())),
            Conversion::Unsize => {
                let target = self.fresh(erased);
                self.require(Predicate::implements(
                    self.engine.program.lang_item(Lang::CoerceUnsized)?,
                    [source, target],
                ));
                Some(target)
            }
            Conversion::ToFnPtr => {
                let pointer = match source.kind() {
                    Kind::FnDef(def) => self.normalize(self.infcx.cx.fn_item_signature(def, source.args())),
                    _ => source.closure_parts().map_or(source, |parts| parts.signature),
                };
                matches!(erased.kind(), Kind::FnPtr(_)).then(|| Ty::new(erased.kind(), pointer.args()))
            }
        }
    }

    fn aggregate(&mut self, erased: Ty, variant: usize, fields: &[(usize, ExprRef)], base: Option<ExprRef>) -> Ty {
        let ty = self.fresh(erased);
        for &(index, field) in fields {
            let value = self.value(field);
            if let Some(declared) = self.field_type(ty, variant, index) {
                self.flow(value, declared);
            }
        }
        let Kind::Adt(def) = ty.kind() else { return ty };
        self.require_predicates(def, ty.args());
        self.require_well_formed(ty);
        if let Some(base) = base {
            let base = self.place(base).ty;
            let count = self.engine.program.adt(def).variants[variant].fields.len();
            for index in (0..count).filter(|&index| fields.iter().all(|given| given.0 != index)) {
                if let Some((from, to)) = self.field_type(base, variant, index).zip(self.field_type(ty, variant, index))
                {
                    self.flow(from, to);
                }
            }
        }
        ty
    }

    /// The body uses the captured locals directly. Going through the closure's own borrows of them would add no upper
    /// bound that those locals do not give.
    fn closure(&mut self, expr: ExprRef, params: &[PatRef], body: ExprRef, captured: &[CapturedPlace]) -> Option<Ty> {
        let erased = self.tree[expr].ty;
        let own = erased.args().len().checked_sub(self.owner_args.len())?;
        let args: Vec<Ty> = erased.args()[..own].iter().map(|&arg| self.fresh(arg)).collect();
        let ty = Ty::new(erased.kind(), Args::from_iter(args.into_iter().chain(self.owner_args)));
        let (signature, captures) = match (ty.kind(), ty.closure_parts()) {
            (_, Some(parts)) if !parts.signature.args().is_empty() => {
                (self.infcx.open(parts.signature.args()).map(|it| self.normalize(it)), parts.captures)
            }
            (Kind::Coroutine(_), _) => ([ty.args()[0]].into(), ty.args()[1]),
            _ => return None,
        };
        let is_async_fn = expr == self.tree.root && self.engine.program.item(self.owner).kind == ItemKind::Fn;
        let held = if is_async_fn { self.inputs } else { captured.iter().map(|it| self.capture(it)).collect() };
        held.into_iter().zip(captures.args()).for_each(|(value, slot)| self.flow(value, slot));

        let (inputs, output) = signature.split_output();
        params.iter().zip(inputs).for_each(|(&pat, &input)| self.bind(pat, &Place::owned(input)));
        let outer = std::mem::replace(&mut self.returns, output);
        self.store(body, output);
        self.returns = outer;
        Some(ty)
    }

    fn capture(&mut self, captured: &CapturedPlace) -> Ty {
        let place = self.follow(&captured.place);
        match captured.mode {
            CaptureMode::ByValue => place.ty,
            CaptureMode::ByRef => self.borrow(&place, Mutability::Shared),
            CaptureMode::ByMutRef => self.borrow(&place, Mutability::Mut),
        }
    }
}
