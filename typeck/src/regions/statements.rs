//! The constraints of statements, and of the values that they compute.

use opaque_solver::{Args, DefId, Flags, ItemKind, Kind, Lang, MemberKind, Predicate, Region, Ty, Variance};

use super::{Category, RegionChecker};
use crate::mir::{self, Callee, Operand, Place, Point, Role, Rvalue, StatementKind};
use crate::tree::{Conversion, ItemUse, OperatorForm};

impl RegionChecker<'_> {
    pub(super) fn check_statement(&mut self, point: Point) {
        let statement = &self.graph()[point];
        if !matches!(statement.kind, StatementKind::Assign(..) | StatementKind::Ascribe { .. }) {
            return;
        }
        self.engine.program.unwind_if_cancelled();
        self.because(Category::Boring);
        (self.cause.origin, self.cause.point, self.callee) = (statement.origin, Some(point), None);
        match &statement.kind {
            StatementKind::Assign(target, value) => self.assign(point, target, value),
            &StatementKind::Ascribe { ref place, written, is_exact } => {
                let ty = self.place(place);
                self.because(Category::TypeAnnotation);
                self.ascribe(ty, if is_exact { Variance::Invariant } else { Variance::Covariant }, written);
            }
            _ => {}
        }
    }

    fn assign(&mut self, point: Point, target: &Place, value: &Rvalue) {
        let Some(mut computed) = self.rvalue(point, value).filter(|ty| !ty.is_never()) else { return };
        let destination = self.place(target);
        self.because(match self.graph()[target.base].role {
            _ if !target.projections.is_empty() => Category::Assignment,
            Role::Return => Category::Return,
            Role::Variable { .. } => Category::Assignment,
            _ => Category::Boring,
        });
        // A hidden type may be a supertype of the value that defines it.
        if destination.has(Flags::OPAQUE) && computed.erase_regions() != destination.erase_regions() {
            let supertype = self.fresh(self.infcx.resolve(computed).erase_regions());
            self.flow(computed, supertype);
            computed = supertype;
        }
        self.flow(computed, destination);
    }

    fn operand(&mut self, operand: &Operand) -> Ty {
        match operand {
            Operand::Copy(place) | Operand::Move(place) => self.place(place),
            &Operand::Constant(ty) => self.fresh(ty),
            Operand::Item(item, erased) => self.item(item, *erased),
        }
    }

    fn operands(&mut self, operands: &[Operand]) -> Vec<Ty> {
        operands.iter().map(|operand| self.operand(operand)).collect()
    }

    /// `None` if there is no value worth following.
    fn rvalue(&mut self, point: Point, value: &Rvalue) -> Option<Ty> {
        match value {
            Rvalue::Use(operand) => Some(self.operand(operand)),
            Rvalue::Borrow(kind, place) => Some(self.borrow(point, *kind, place)),
            &Rvalue::Static(def) => {
                let declared = self.normalize(self.engine.program.declared_type(def)?);
                Some(Ty::reference(Region::Static.into(), declared, opaque_solver::Mutability::Shared))
            }
            &Rvalue::Plain(ty, _) => Some(self.fresh(ty)),
            Rvalue::Unknown { .. } => None,
            Rvalue::Aggregate { ty, variant, fields } => Some(self.aggregate(*ty, *variant, fields)),
            Rvalue::Closure { body, captures } => self.closure(*body, captures),
            Rvalue::Convert(how, value, erased) => self.convert(*how, value, *erased),
            Rvalue::Call(callee, operands) => self.call(*callee, operands),
            &Rvalue::Output(future) => {
                let future = self.place(&future.into());
                self.projected(Lang::Future, "Output", &[future])
            }
        }
    }

    fn projected(&mut self, trait_item: Lang, name: &str, args: &[Ty]) -> Option<Ty> {
        let def = self.infcx.cx.associated_type(trait_item, name)?;
        Some(self.normalize(Ty::new(Kind::Projection(def), args)))
    }

    fn item(&mut self, item: &ItemUse, erased: Ty) -> Ty {
        let program = self.engine.program;
        self.callee = self.callee.or(Some(item.def));
        let args = item.args.map(|arg| self.fresh(arg));
        self.because(Category::GenericArgument);
        for (arg, written) in args.into_iter().zip(item.written_args) {
            self.ascribe(arg, Variance::Invariant, written);
        }
        if let (Some(written), Some(container)) = (item.written_self, program.item(item.def).parent) {
            let self_ty = self.normalize(program.impl_header(container).args[0].subst(&args));
            self.ascribe(self_ty, Variance::Invariant, written);
        }
        self.require_predicates(item.def, args);
        match program.item(item.def).kind {
            ItemKind::Const => self.normalize(program.declared_type(item.def).map_or(erased, |ty| ty.subst(&args))),
            _ => Ty::new(Kind::FnDef(item.def), args),
        }
    }

    fn call(&mut self, callee: Callee, operands: &[Operand]) -> Option<Ty> {
        let types = self.operands(operands);
        let behind =
            |ty: Ty, is_borrowed: bool| ty.pointee().filter(|_| is_borrowed).map_or(ty, |(pointee, _)| pointee);
        match callee {
            Callee::Value { is_borrowed } => {
                let result = self.call_by_signature(behind(types[0], is_borrowed), &types[1..])?;
                self.lend_to_future(types[0], result);
                Some(self.without_unused_references(result))
            }
            Callee::Callable { trait_def, output, is_borrowed } => {
                let inputs = self.passed(&types[1..]);
                let callee = behind(types[0], is_borrowed);
                self.require(Predicate::implements(trait_def, [callee, Ty::tuple(inputs.iter().copied())]));
                // The future of an `AsyncFn` call borrows the callee.
                let args = [callee, Ty::tuple(inputs)].into_iter().chain(types[0].lifetime());
                let args: Args = args.take(self.engine.program.generics(output).params.len()).collect();
                let result = self.normalize(Ty::new(Kind::Projection(output), args));
                self.lend_to_future(types[0], result);
                Some(result)
            }
            Callee::Operator(trait_def, form) => {
                let is_borrowed =
                    |index| form == OperatorForm::Comparison || (form == OperatorForm::Assignment && index == 0);
                let args: Args =
                    self.passed(&types).into_iter().zip(0..).map(|(ty, at)| behind(ty, is_borrowed(at))).collect();
                self.require(Predicate::implements(trait_def, args));
                let members = self.engine.program.members(trait_def);
                match members.iter().find(|member| member.kind == MemberKind::Type) {
                    Some(output) => Some(self.normalize(Ty::new(Kind::Projection(output.def), args))),
                    None => Some(if form == OperatorForm::Comparison { Kind::Bool.into() } else { Ty::unit() }),
                }
            }
            Callee::Deref | Callee::Index => {
                let (base, access) = types[0].pointee()?;
                let target = match types.get(1) {
                    Some(&index) => self.projected(Lang::Index, "Output", &[base, index]),
                    None => self.projected(Lang::Deref, "Target", &[base]),
                };
                Some(Ty::reference(types[0].lifetime()?, target?, access))
            }
        }
    }

    /// The future of an async closure borrows the closure, unless all that it captures are shared references.
    fn lend_to_future(&mut self, callee: Ty, future: Ty) {
        let closure = callee.pointee().map(|it| it.0).filter(|it| matches!(it.kind(), Kind::AsyncClosure(_)));
        let is_lent = |capture: Ty| capture.kind() != Kind::Ref(opaque_solver::Mutability::Shared);
        let lends = closure.and_then(Ty::captures).is_some_and(|all| all.args().into_iter().any(is_lent));
        let lent = future.coroutine_parts().and_then(|parts| parts.captures.args().last()?.lifetime());
        if let (true, Some(borrow), Some(lent)) = (lends, callee.lifetime(), lent) {
            self.infcx.add_outlives(borrow, lent);
        }
    }

    /// The future of an async closure reborrows what it uses. Where all of that lies behind a further shared reference,
    /// it does not hold the reference that the closure captured.
    fn without_unused_references(&mut self, future: Ty) -> Ty {
        let is_its = |graph: &&mir::Body| match (future.kind(), graph.closure.map(Ty::kind)) {
            (Kind::Coroutine(site), Some(Kind::AsyncClosure(closure))) => site == closure,
            _ => false,
        };
        let graph =
            self.mir.bodies.iter().find(is_its).filter(|it| it.closure.and_then(mir::environment_access).is_some());
        let Some((graph, parts)) = graph.zip(future.coroutine_parts()) else { return future };
        let shared = Kind::Ref(opaque_solver::Mutability::Shared);
        let holds = |upvar: &mir::Upvar| {
            let is_near = |place: &Place, _| {
                graph.upvar(place).is_some_and(|(own, steps)| {
                    let pointers =
                        (steps..place.projections.len()).map(|it| place.type_along(graph[place.base].ty, it));
                    std::ptr::eq(own, upvar) && pointers.filter(|it| it.kind() == shared).count() < 2
                })
            };
            graph.accessing(graph.inputs[0], is_near).next().is_some()
        };
        let held = parts.captures.args();
        let captures = held[0].args().into_iter().zip(&graph.upvars).map(|(ty, upvar)| match ty.kind() == shared {
            true if !upvar.is_by_ref && !holds(upvar) => Ty::new(shared, [self.infcx.fresh_region(), ty.referent()]),
            _ => ty,
        });
        let held = Ty::tuple([Ty::tuple(captures)].into_iter().chain(held[1..].iter().copied()));
        Ty::new(future.kind(), &*[&[parts.output, held], parts.owner_args].concat())
    }

    /// The types as which these values are passed to a trait's method.
    fn passed(&mut self, values: &[Ty]) -> Vec<Ty> {
        let inputs: Vec<Ty> = values.iter().map(|&ty| self.fresh(ty.erase_regions())).collect();
        self.because(Category::CallArgument);
        values.iter().zip(&inputs).for_each(|(&value, &input)| self.flow(value, input));
        self.because(Category::Boring);
        inputs
    }

    fn call_by_signature(&mut self, callee: Ty, args: &[Ty]) -> Option<Ty> {
        let callee = self.structure_of(callee);
        let signature = self.infcx.call_signature(callee);
        self.is_exact &= signature.is_some();
        let is_written = callee.def().is_none_or(|def| self.is_written_as_a_call(def));
        self.because(if is_written { Category::CallArgument } else { Category::Boring });
        let signature = signature?.1.map(|ty| self.infcx.resolve(ty));
        let (inputs, output) = signature.split_output();
        args.iter().zip(inputs).for_each(|(&value, &input)| self.flow(value, input));
        self.because(Category::Boring);
        signature.into_iter().for_each(|ty| self.require_well_formed(ty));
        Some(output)
    }

    fn is_written_as_a_call(&self, def: DefId) -> bool {
        self.engine.program.item(def).kind == ItemKind::Fn && self.infcx.cx.lang_of(def) != Some(Lang::IntoFutureMethod)
    }

    fn convert(&mut self, how: Conversion, value: &Operand, erased: Ty) -> Option<Ty> {
        let source = self.operand(value);
        self.because(Category::Cast);
        match how {
            Conversion::FromNever => None,
            Conversion::Pointer => Some(Ty::new(erased.kind(), source.args())),
            Conversion::Unsize => {
                let target = self.fresh(erased);
                let coerce_unsized = self.engine.program.lang_item(Lang::CoerceUnsized)?;
                self.require(Predicate::implements(coerce_unsized, [source, target]));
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

    fn aggregate(&mut self, erased: Ty, variant: usize, fields: &[(usize, Operand)]) -> Ty {
        let ty = self.fresh(erased);
        let whole = self.structure_of(ty);
        for (index, field) in fields {
            let value = self.operand(field);
            if let Some(declared) = self.field_type(whole, variant, *index) {
                self.flow(value, declared);
            }
        }
        if let Kind::Adt(def) = ty.kind() {
            self.require_predicates(def, ty.args());
            self.require_well_formed(ty);
        }
        ty
    }

    fn closure(&mut self, body: usize, captures: &[Operand]) -> Option<Ty> {
        let erased = self.mir.bodies[body].closure?;
        let own = erased.args().len().checked_sub(self.owner_args.len())?;
        let args: Vec<Ty> = erased.args()[..own].iter().map(|&arg| self.fresh(arg)).collect();
        let ty = Ty::new(erased.kind(), Args::from_iter(args.into_iter().chain(self.owner_args)));
        let slots = ty.captures()?.args();
        self.operands(captures).into_iter().zip(slots).for_each(|(value, slot)| self.flow(value, slot));
        self.bodies[body].made_by = Some((ty, self.cause.body, self.cause.origin));
        Some(ty)
    }
}
