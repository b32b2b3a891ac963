//! What a call or an await gives: by the table for a library's function, and by its summary for the project's own.

use opaque_solver::{Args, DefId, Flags, ItemKind, Kind, Lang, Mutability, Node, Site, Ty};

use super::flow::{Flow, State};
use super::library::{self, Operation, TypeRole};
use super::polling;
use super::summary::Substitution;
use super::value::{Root, Step, Value, Work, WorkKind};
use crate::body::{Expr, ExprId, Literal, Path};
use crate::mir::{Callee, Operand, Projection};

struct Call {
    function: DefId,
    generic_args: Args,
    args: Vec<Value>,
    arg_types: Vec<Ty>,
    result: Ty,
}

impl Flow<'_, '_> {
    pub fn call(
        &mut self,
        callee: Callee,
        operands: &[Operand],
        mut args: Vec<Value>,
        result: Ty,
        state: &mut State,
    ) -> Value {
        let type_of = |operand: &Operand| match operand {
            Operand::Copy(place) | Operand::Move(place) => self.graph.ty(place),
            Operand::Constant(ty) | Operand::Item(_, ty) => *ty,
        };
        let mut arg_types = Vec::from_iter(operands.iter().map(type_of));
        let value = match (callee, arg_types[0].kind()) {
            (Callee::Deref, _) => return self.dereference(args.remove(0), arg_types[0].referent(), result),
            (Callee::Value { .. }, Kind::FnDef(function)) => {
                let (generic_args, _) = (arg_types.remove(0).args(), args.remove(0));
                self.call_function(&Call { function, generic_args, args, arg_types, result }, state)
            }
            (Callee::Value { .. } | Callee::Callable { .. }, _) => {
                lend(&args[1..], &arg_types[1..], state);
                self.waited = Some(self.work(WorkKind::Call, args.clone()));
                self.result_of_closure(&args[0], &args[1..])
            }
            (Callee::Index | Callee::Operator(..), _) => self.fresh(),
        };
        let is_buffered = value.as_work().is_some_and(|it| matches!(it.kind, WorkKind::Buffered(_)));
        if self.types.role(result) == Some(TypeRole::FutureSet) && !is_buffered {
            self.work(WorkKind::Buffered(None), [value])
        } else {
            value
        }
    }

    fn dereference(&mut self, reference: Value, pointer: Ty, result: Ty) -> Value {
        let program = self.types.engine.program;
        let target = if let Value::Ref(target, _) = &reference { target } else { &reference };
        match self.types.role(pointer) {
            Some(TypeRole::SharedPointer) => Value::Ref(target.clone().into(), None),
            Some(TypeRole::Box) if matches!(target, Value::Ref(..)) => target.clone(),
            Some(TypeRole::Box) => reference,
            Some(TypeRole::Guard(..)) => reference.step(Step::Guarded),
            _ => {
                let methods = program.lang_item(Lang::Deref).map(|it| program.members(it)).unwrap_or_default();
                let method = methods
                    .iter()
                    .find(|it| it.name.as_str() == "deref")
                    .filter(|_| self.types.leads_to_lock(result, 0));
                let own = method.and_then(|it| self.own_function(it.def, [pointer].into()));
                if let Some(own) = own { self.result_of(Site::item(own), &[reference]) } else { self.fresh() }
            }
        }
    }

    fn call_function(&mut self, call: &Call, state: &mut State) -> Value {
        let engine = self.types.engine;
        let item = engine.program.item(call.function);
        if item.kind == ItemKind::Variant {
            let variants = item.parent.map(|adt| engine.program.adt(adt));
            let variant = variants.and_then(|adt| adt.variants.iter().position(|it| it.def == call.function));
            return self.aggregate(call.result, variant.unwrap_or(0), call.args.iter().cloned().enumerate());
        }
        let listed = library::operation_of(engine.program, call.function).and_then(|it| self.operate(it, call, state));
        if let Some(value) = listed.or_else(|| self.acquire(call)) {
            return value;
        }
        lend(&call.args, &call.arg_types, state);
        let Some(function) = self.own_function(call.function, call.generic_args) else { return self.fresh() };
        if engine.is_async_fn(function) {
            return self.work(WorkKind::RunAsyncFn(function), [Value::tuple(call.args.clone())]);
        }
        self.waited = Some(self.work(WorkKind::Run(Site::item(function)), call.args.clone()));
        if self.may_matter(call.result) { self.result_of(Site::item(function), &call.args) } else { self.fresh() }
    }

    fn own_function(&self, function: DefId, args: Args) -> Option<DefId> {
        let (engine, program) = (self.types.engine, self.types.engine.program);
        let is_own = |def| program.can_be_edited(def);
        let may_be_own = is_own(function) || args.first().is_some_and(|it| it.referent().def().is_some_and(is_own));
        may_be_own.then(|| engine.resolve_call(function, args, self.owner))?.map(|it| it.0).filter(|&it| is_own(it))
    }

    fn may_matter(&mut self, ty: Ty) -> bool {
        let runs_futures = matches!(self.types.role(ty), Some(TypeRole::FutureSet | TypeRole::Task));
        runs_futures || ty.has(Flags::ALIAS | Flags::CLOSURE | Flags::OBJECT) || self.types.leads_to_lock(ty, 0)
    }

    fn result_of(&self, graph: Site, inputs: &[Value]) -> Value {
        let (engine, own) = (self.types.engine, self.types.own);
        match (Substitution { engine, own, inputs, call: self.point, salt: 0 })
            .apply(&engine.lock_summary(graph, own).result)
        {
            // It could not be followed, and its type still says what it owns.
            Value::Unknown if engine.is_sound(graph.owner) => Value::object(None, Some(self.site())).disturbed(),
            value => value,
        }
    }

    fn result_of_closure(&self, closure: &Value, args: &[Value]) -> Value {
        let (engine, own) = (self.types.engine, self.types.own);
        Substitution { engine, own, inputs: &[], call: self.point, salt: 0 }
            .called(closure, args)
            .unwrap_or_else(|| self.fresh())
    }

    /// If the function is a method of a lock that gives a guard.
    fn acquire(&mut self, call: &Call) -> Option<Value> {
        let program = self.types.engine.program;
        let (item, lock) = (program.item(call.function), call.args.first()?);
        let of_impl = item.parent.filter(|&it| program.item(it).kind == ItemKind::Impl)?;
        let receiver = self.types.target(call.arg_types[0]);
        if self.types.role(receiver) != Some(TypeRole::Lock)
            || program.impl_header(of_impl).args[0].kind() != receiver.kind()
        {
            return None;
        }
        let output = self.types.output_of(call.result);
        let (_, mode) = self.types.guard_in(output.unwrap_or(call.result))?;
        let acquisition = self.work(WorkKind::Acquire(mode), [lock.clone()]);
        if output.is_some() {
            return Some(acquisition);
        }
        self.waited = Some(acquisition).filter(|_| !item.name.as_str().starts_with("try_"));
        Some(Value::object(lock.path().cloned(), Some(self.site())))
    }

    /// `None` if the call is not of the form that the table means.
    fn operate(&mut self, operation: Operation, call: &Call, state: &mut State) -> Option<Value> {
        let arg = |nth: usize| call.args.get(nth).cloned();
        let pointee = || arg(0).map(|it| if let Value::Ref(inner, _) = it { Value::clone(&inner) } else { it });
        let subject = call.arg_types.first().map(|&ty| self.types.target(ty));
        let is_receiver = subject.is_some_and(|ty| self.types.role(ty) == Some(TypeRole::Receiver));
        Some(match operation {
            Operation::Same => match (self.full_variant(subject?), self.full_variant(call.result)) {
                (Some(from), Some(to)) => arg(0)?.with_variants(|it| if it == from { to } else { 1 - to }),
                _ => state.lose_track_of_race(arg(0)?),
            },
            Operation::Unwrap => state.settle_race(arg(0)?, self.full_variant(subject?)),
            Operation::Drop | Operation::NewEmpty => Value::Nothing,
            Operation::Clone => {
                pointee().filter(|_| self.types.clone_is_shared(call.result, 0) && !call.result.has(Flags::CLOSURE))?
            }
            Operation::Replace => {
                let is_option =
                    matches!(self.types.role(call.result), Some(TypeRole::Optional { .. } | TypeRole::Collection));
                state.update_through(&arg(0)?, |_| {
                    arg(1).unwrap_or(if is_option { Value::Nothing } else { Value::Unknown })
                });
                pointee()?
            }
            Operation::Inspect => {
                state.update_through(&arg(0)?, Value::disturbed);
                Value::Unknown
            }
            Operation::Is(variant) => {
                state.update_through(&arg(0)?, Value::disturbed);
                let Value::Raced(arms, _) = pointee()? else { return Some(Value::Unknown) };
                Value::Raced(arms, Value::Unknown.into()).with_variants(|it| usize::from(it == variant))
            }
            Operation::NewChannel => Value::tuple([self.fresh(), self.fresh()]),
            Operation::NewSemaphore => {
                Value::at(Root::Made { by: self.point, within: 0, permits: self.last_argument() }, None)
            }
            Operation::Push | Operation::PushTask => {
                let element = if operation == Operation::Push { arg(1)? } else { self.work(WorkKind::Task, arg(1)) };
                let slot = Projection::Element(self.point.index());
                state.update_through(&arg(0)?, |all| match all {
                    Value::Work(set) => {
                        Value::Work(Work { args: vec![set.args[0].with_part(slot, element)], ..*set }.into())
                    }
                    all => all.with_part(slot, element),
                });
                Value::Unknown
            }
            Operation::Map => {
                let item = self.result_of_closure(&arg(1)?, &[Value::Unknown]);
                self.fresh().with_part(Projection::Element(0), item)
            }
            Operation::Item if *call.args.first()?.core() == Value::Nothing => Value::Nothing,
            Operation::Item => {
                let [only] = Vec::from_iter(call.args.first()?.elements())[..] else { return None };
                only.as_work().map(|_| only.clone())?
            }
            Operation::Buffer => self.work(WorkKind::Buffered(self.last_argument()), arg(0)),
            Operation::BlockOn => {
                self.waited = call.args.last().cloned();
                lend(&call.args, &call.arg_types, state);
                self.output(call.args.last()?, call.result)
            }
            Operation::Next => self.work(if is_receiver { WorkKind::Receive } else { WorkKind::Next }, arg(0)),
            Operation::Collect | Operation::ForEach if is_receiver => self.work(WorkKind::Drain, arg(0)),
            Operation::Collect | Operation::After => self.work(WorkKind::All, arg(0)),
            Operation::ForEach => {
                let each = self.result_of_closure(&arg(1)?, &[Value::Unknown]);
                self.work(WorkKind::ForEach, [arg(0)?, each])
            }
            Operation::Join => {
                let elements = call.args.iter().flat_map(Value::elements);
                self.work(
                    WorkKind::All,
                    call.args.iter().chain(elements).filter(|it| it.elements().next().is_none()).cloned(),
                )
            }
            Operation::Joined => self.work(WorkKind::Joined, arg(0)),
            Operation::PollFn => {
                let mut futures = Vec::new();
                self.futures_in(call.arg_types[0].captures()?, arg(0)?.as_work()?.args.first()?, &mut futures);
                let is_join = futures.iter().any(|it| it.as_work().is_some_and(|it| it.kind == WorkKind::Joined));
                // Only a macro's closure is known to tell by its output which future has ended.
                let is_select = self
                    .types
                    .output_of(call.result)
                    .and_then(Ty::def)
                    .is_some_and(|it| self.types.engine.program.is_in_a_body(it));
                self.work(if is_join { WorkKind::All } else { is_select.then_some(WorkKind::Race)? }, futures)
            }
            Operation::PollFor(nth) => self.work(WorkKind::Race, arg(nth)),
            Operation::Select => self.work(WorkKind::Select, [arg(0)?, arg(1)?]),
            Operation::Spawn if self.types.role(call.result) != Some(TypeRole::Task) => return None,
            Operation::Spawn => {
                lend(&call.args, &call.arg_types, state);
                self.work(WorkKind::Task, call.args.last().cloned())
            }
        })
    }

    fn full_variant(&mut self, ty: Ty) -> Option<usize> {
        if let TypeRole::Optional { variant, .. } = self.types.role(ty)? { Some(variant) } else { None }
    }

    /// Those in a tuple of captures, in order.
    fn futures_in(&mut self, ty: Ty, value: &Value, found: &mut Vec<Value>) {
        match ty.kind() {
            Kind::Ref(_) => self.futures_in(ty.referent(), &Value::Ref(value.clone().into(), None), found),
            Kind::Tuple => {
                let part = |field| match value {
                    Value::Ref(..) => Value::Ref(value.part(Projection::Field(field)).into(), None),
                    _ => value.part(Projection::Field(field)),
                };
                ty.args().into_iter().enumerate().for_each(|(field, ty)| self.futures_in(ty, &part(field), found));
            }
            _ => found.extend(self.types.is_future(ty).then(|| value.clone())),
        }
    }

    /// If it is a number, or a constant that is written as one.
    fn last_argument(&self) -> Option<u64> {
        let (engine, Node::Expr(call)) = (self.types.engine, self.site().node) else { return None };
        let body = engine.body(self.owner)?;
        let (Expr::Call { args, .. } | Expr::MethodCall { args, .. }) = &body[ExprId(call)] else { return None };
        let number =
            |expr: &Expr| if let Expr::Literal(Literal::Int(_, value)) = *expr { value.try_into().ok() } else { None };
        match &body[*args.last()?] {
            &Expr::Path(Path::Item { def, .. }) => engine.body(def).and_then(|it| number(&it[it.root])),
            written => number(written),
        }
    }

    pub fn output(&mut self, future: &Value, ty: Ty) -> Value {
        let Some(work) = future.as_work() else { return self.fresh() };
        let guard_of = |arm: &Value| {
            let acquisition = arm.as_work().filter(|it| matches!(it.kind, WorkKind::Acquire(_)))?;
            Some(Value::object(acquisition.args[0].path().cloned(), Some(acquisition.made_at)))
        };
        let winners = || work.args.iter().map(polling::finished_with).enumerate().collect();
        let in_variant = |variant| Projection::VariantField { variant, field: 0 };
        match work.kind {
            WorkKind::Acquire(_) => guard_of(future).unwrap_or_default(),
            WorkKind::Run(_) | WorkKind::RunAsyncFn(_) if self.may_matter(ty) => self
                .types
                .engine
                .graph_run_by(work)
                .map_or_else(|| Value::Unknown, |graph| self.result_of(graph, &work.args)),
            WorkKind::Next => Value::Raced([(0, polling::finished_with(&work.args[0]))].into(), self.fresh().into()),
            WorkKind::Race if matches!(self.types.role(ty), Some(TypeRole::Optional { .. })) => {
                Value::Raced(winners(), work.args.first().and_then(guard_of).unwrap_or_else(|| self.fresh()).into())
            }
            WorkKind::Race => {
                let guards =
                    work.args.iter().enumerate().filter_map(|(nth, arm)| Some((in_variant(nth), guard_of(arm)?)));
                Value::Raced(winners(), Value::Parts(guards.collect(), self.fresh().into()).into())
            }
            WorkKind::Select => {
                let with_loser = |nth: usize| {
                    let output = guard_of(&work.args[nth]).unwrap_or_else(|| self.fresh());
                    (in_variant(nth), Value::tuple([output, work.args[1 - nth].clone()]))
                };
                Value::Raced(winners(), Value::Parts([0, 1].map(with_loser).into(), Value::Nothing.into()).into())
            }
            _ => self.fresh(),
        }
    }
}

/// Code that is not followed may finish any future that it gets, and empty what it may write to.
fn lend(args: &[Value], types: &[Ty], state: &mut State) {
    for (arg, ty) in args.iter().zip(types) {
        polling::reachable(arg).iter().for_each(|id| _ = state.idle.remove(id));
        arg.visit(false, &mut |inner, _| {
            state.lose_track_of_race(inner.clone());
            true
        });
        if ty.kind() != Kind::Ref(Mutability::Shared) {
            arg.visit(false, &mut |inner, _| {
                state.update_through(inner, Value::disturbed);
                true
            });
        }
    }
}
