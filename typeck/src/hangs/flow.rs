//! Follows values through one graph of the MIR, along the edges that do not unwind.

use std::collections::BTreeMap;
use std::rc::Rc;

use opaque_solver::{DefId, ItemKind, Kind, Site, Ty};

use super::holdings::Types;
use super::library::TypeRole;
use super::value::{Location, Object, Root, Value, Work, WorkKind};
use crate::mir::{Body, Local, Mir, Operand, Place, Point, Projection, Rvalue, StatementKind};

/// How often the statements of a graph are gone through before it is given up.
const MAX_SWEEPS: usize = 24;

#[derive(Clone, Default, PartialEq)]
pub(super) struct State {
    /// A local that is not here has nothing.
    locals: Rc<BTreeMap<Local, Value>>,
    /// The futures that have been polled, and may be unfinished.
    pub idle: BTreeMap<Point, Idle>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Idle {
    pub since: Site,
    /// On every path.
    pub is_sure: bool,
}

pub(super) struct Flow<'a, 'e> {
    pub types: &'a mut Types<'e>,
    pub owner: DefId,
    pub mir: &'a Mir,
    pub graph: &'a Body,
    /// The statement that is being run.
    pub point: Point,
    /// What that statement waits for.
    pub waited: Option<Value>,
}

impl State {
    pub fn locals(&self) -> impl Iterator<Item = (Local, &Value)> {
        self.locals.iter().map(|(&local, value)| (local, value))
    }

    pub fn get(&self, local: Local) -> Value {
        self.locals.get(&local).cloned().unwrap_or(Value::Nothing)
    }

    fn set(&mut self, local: Local, value: Value) {
        match value.within_limit() {
            Value::Nothing if !self.locals.contains_key(&local) => {}
            Value::Nothing => _ = Rc::make_mut(&mut self.locals).remove(&local),
            value => _ = Rc::make_mut(&mut self.locals).insert(local, value),
        }
    }

    /// Changes what a pointer leads to, if that is in a local.
    pub fn update_through(&mut self, pointer: &Value, change: impl FnOnce(Value) -> Value) {
        if let Value::Ref(_, Some(to)) = pointer {
            self.update(to, change);
        }
    }

    fn update(&mut self, (local, steps): &Location, change: impl FnOnce(Value) -> Value) {
        fn updated(value: Value, steps: &[Projection], change: impl FnOnce(Value) -> Value) -> Value {
            let Some((&first, rest)) = steps.split_first() else { return change(value) };
            value.with_part(first, updated(value.part(first), rest, change))
        }
        self.set(*local, updated(self.get(*local), steps, change));
    }

    /// The future with this id, if a local owns it.
    pub fn owner_of(&self, id: Point) -> Option<(Local, &Value)> {
        self.locals().find_map(|(local, whole)| {
            let mut found = None;
            whole.visit(false, &mut |value, is_borrowed| {
                found =
                    found.or(Some(value).filter(|it| !is_borrowed && matches!(it, Value::Work(work) if work.id == id)));
                !is_borrowed
            });
            Some((local, found?))
        })
    }

    /// The output of a race is found to be of `variant`, so the futures that give that one are finished.
    pub fn settle_race(&mut self, output: Value, variant: Option<usize>) -> Value {
        let Value::Raced(arms, inner) = output else { return output };
        arms.iter().filter(|it| Some(it.0) == variant).flat_map(|it| &it.1).for_each(|id| _ = self.idle.remove(id));
        Value::clone(&inner)
    }

    /// The code that follows may know which futures of a race are finished, in a way that is not followed.
    pub fn lose_track_of_race(&mut self, output: Value) -> Value {
        let Value::Raced(arms, inner) = output else { return output };
        for id in arms.iter().flat_map(|it| &it.1) {
            self.idle.entry(*id).and_modify(|it| it.is_sure = false);
        }
        Value::clone(&inner)
    }

    fn join(&self, other: &State) -> State {
        let keys = self.locals.keys().chain(other.locals.keys());
        let locals = match self.locals == other.locals {
            true => self.locals.clone(),
            false => {
                Rc::new(keys.map(|&local| (local, self.get(local).join(&other.get(local)).within_limit())).collect())
            }
        };
        let is_sure = |id| [self, other].iter().all(|state| state.idle.get(id).is_some_and(|it| it.is_sure));
        let idle = other.idle.iter().chain(&self.idle).map(|(id, it)| (*id, Idle { is_sure: is_sure(id), ..*it }));
        State { locals, idle: idle.collect() }
    }
}

impl Flow<'_, '_> {
    /// The state on entry to each statement that is reached. `None` if they do not settle.
    pub fn solve(&mut self) -> Option<Vec<Option<State>>> {
        let (graph, mut entry) = (self.graph, State::default());
        (0..).zip(&graph.inputs).for_each(|(nth, &input)| entry.set(input, Value::at(Root::Input(nth), None)));
        let (mut before, mut after) =
            (vec![None::<State>; graph.statements.len()], vec![None::<State>; graph.statements.len()]);
        for sweep in 0..MAX_SWEEPS {
            let mut has_changed = false;
            for &point in graph.reverse_postorder.iter().filter(|&&it| !graph[it].is_cleanup) {
                let reaching = graph.predecessors[point.index()].iter().filter_map(|it| after[it.index()].clone());
                let state =
                    reaching.chain((point == Point(0)).then(|| entry.clone())).reduce(|one, other| one.join(&other));
                if state != before[point.index()] {
                    after[point.index()] = state.clone().and_then(|state| self.run(point, state, sweep > 0));
                    (before[point.index()], has_changed) = (state, true);
                }
            }
            if !has_changed {
                return Some(before);
            }
        }
        None
    }

    /// The state after a statement. `None` if what follows is not reached.
    pub fn run(&mut self, point: Point, mut state: State, may_repeat: bool) -> Option<State> {
        (self.point, self.waited) = (point, None);
        match &self.graph[point].kind {
            StatementKind::Assign(target, rvalue) => {
                if may_repeat && matches!(rvalue, Rvalue::Call(..) | Rvalue::Output(_)) {
                    self.forget_last_run(&mut state);
                }
                state.idle.remove(&point);
                let value = self.evaluate(rvalue, self.graph.ty(target), &mut state);
                self.write(target, value, &mut state);
            }
            &StatementKind::StorageDead(local) => state.set(local, Value::Nothing),
            StatementKind::Drop { place, .. } => self.write(place, Value::Nothing, &mut state),
            &StatementKind::Downcast { ref place, variant, holds } => self.downcast(place, variant, holds, &mut state),
            &StatementKind::Await(future) => {
                let awaited = state.get(future);
                super::polling::poll(&awaited, self.site(), &mut state.idle);
                self.waited = Some(awaited);
            }
            _ => {}
        }
        let gone = Vec::from_iter(state.idle.keys().copied().filter(|&id| state.owner_of(id).is_none()));
        gone.iter().for_each(|id| _ = state.idle.remove(id));
        Some(state).filter(|_| !self.graph[point].may_diverge())
    }

    /// What this statement made in an earlier round of a loop is not what it makes now.
    fn forget_last_run(&self, state: &mut State) {
        let is_old = |object: &Object| {
            object.path.as_ref().is_some_and(|it| matches!(it.root, Root::Made { by, .. } if by == self.point))
        };
        let has_old =
            |(_, value): &(Local, &Value)| value.any(|it| matches!(it, Value::Object(object) if is_old(object)));
        let mut forget = |it: &Object| Value::object(it.path.clone().filter(|_| !is_old(it)), it.made_at);
        let changed =
            Vec::from_iter(state.locals().filter(has_old).map(|(local, value)| (local, value.map(None, &mut forget))));
        changed.into_iter().for_each(|(local, value)| state.set(local, value));
    }

    fn evaluate(&mut self, rvalue: &Rvalue, ty: Ty, state: &mut State) -> Value {
        let args = Vec::from_iter(rvalue.operands().map(|operand| self.operand(operand, state)));
        match rvalue {
            Rvalue::Use(_) | Rvalue::Convert(..) => args[0].clone(),
            Rvalue::Borrow(_, place) => {
                let (value, location) = self.locate(place, state);
                Value::Ref(value.into(), location.map(Into::into))
            }
            &Rvalue::Static(def) => Value::at(Root::Static(def), None),
            // Only `!` makes one truth of another.
            Rvalue::Plain(..) if ty.kind() == Kind::Bool && matches!(args[..], [Value::Raced(..)]) => {
                args[0].clone().with_variants(|it| usize::from(it == 0))
            }
            Rvalue::Plain(..) => Value::Unknown,
            Rvalue::Unknown { places, .. } => {
                places.iter().for_each(|place| self.write(place, Value::Unknown, state));
                state.idle.clear();
                Value::Unknown
            }
            Rvalue::Aggregate { variant, fields, .. } => {
                self.aggregate(ty, *variant, fields.iter().map(|it| it.0).zip(args))
            }
            &Rvalue::Closure { body, .. } => match self.mir.bodies[body].closure.map(Ty::kind) {
                Some(Kind::Coroutine(site)) => self.work(WorkKind::Run(site), [Value::tuple(args)]),
                Some(Kind::Closure(site) | Kind::AsyncClosure(site)) => {
                    self.work(WorkKind::Closure(site), [Value::tuple(args)])
                }
                _ => Value::Unknown,
            },
            Rvalue::Call(callee, operands) => self.call(*callee, operands, args, ty, state),
            &Rvalue::Output(future) => self.output(&state.get(future), ty),
        }
    }

    pub fn aggregate(&mut self, ty: Ty, variant: usize, mut fields: impl Iterator<Item = (usize, Value)>) -> Value {
        if let Some(TypeRole::Optional { variant: full, .. }) = self.types.role(ty) {
            return fields.next().filter(|_| variant == full).map_or(Value::Nothing, |it| it.1);
        }
        let step = |field| match ty.kind() {
            Kind::Adt(def) if self.types.engine.program.adt(def).variants.len() > 1 => {
                Projection::VariantField { variant, field }
            }
            Kind::Array => Projection::Element(field),
            _ => Projection::Field(field),
        };
        let mut parts = Vec::from_iter(fields.map(|(field, value)| (step(field), value)));
        parts.sort_by_key(|it| it.0);
        if parts.is_empty() { Value::Nothing } else { Value::Parts(parts.into(), Value::Nothing.into()) }
    }

    fn operand(&mut self, operand: &Operand, state: &mut State) -> Value {
        match operand {
            Operand::Copy(place) => self.locate(place, state).0,
            Operand::Move(place) => {
                let value = self.locate(place, state).0;
                self.write(place, Value::Nothing, state);
                value
            }
            Operand::Constant(ty) if ty.kind() == Kind::Bool => Value::Nothing,
            Operand::Item(item, ty)
                if self.types.engine.program.item(item.def).kind == ItemKind::Variant
                    && matches!(ty.kind(), Kind::Adt(_)) =>
            {
                Value::Nothing
            }
            Operand::Constant(_) | Operand::Item(..) => Value::Unknown,
        }
    }

    /// The value of a place, and where in a local it is.
    fn locate(&mut self, place: &Place, state: &State) -> (Value, Option<Location>) {
        let (mut value, mut location) = (state.get(place.base), Some((place.base, Vec::new())));
        for (depth, &(step, _)) in place.projections.iter().enumerate() {
            let outer = place.type_along(self.graph[place.base].ty, depth);
            match (step, &value, self.types.role(outer)) {
                (Projection::Deref, Value::Ref(inner, to), _) if outer.pointee().is_some() => {
                    (value, location) = (Value::clone(inner), to.as_deref().cloned());
                }
                (Projection::Deref, ..) => {}
                (Projection::VariantField { variant, .. }, _, Some(TypeRole::Optional { variant: full, .. })) => {
                    if variant != full {
                        (value, location) = (Value::Unknown, None);
                    }
                }
                _ => {
                    value = value.part(step);
                    location.iter_mut().for_each(|it| it.1.push(step));
                }
            }
        }
        (value, location)
    }

    fn write(&mut self, place: &Place, value: Value, state: &mut State) {
        match self.locate(place, state).1 {
            Some((local, steps)) if let Some(depth) = steps.iter().position(|&it| it == Projection::Index) => {
                state.update(&(local, steps[..depth].to_vec()), |_| Value::Unknown);
            }
            Some(location) => state.update(&location, |_| value),
            None => {}
        }
    }

    fn downcast(&mut self, place: &Place, variant: usize, holds: bool, state: &mut State) {
        let (ty, (value, location)) = (self.graph.ty(place), self.locate(place, state));
        let count = if let Kind::Adt(def) = ty.kind() { self.types.engine.program.adt(def).variants.len() } else { 2 };
        let only = if holds { Some(variant) } else { (count == 2).then(|| 1 - variant) };
        state.settle_race(value.clone(), only);
        let Some(location) = location.filter(|it| !it.1.contains(&Projection::Index)) else { return };
        match (self.types.role(ty), value) {
            (Some(TypeRole::Optional { variant: full, .. }), _) if only != Some(full) => {
                state.update(&location, |_| Value::Nothing)
            }
            (Some(TypeRole::Optional { .. }), Value::Maybe(inner)) => state.update(&location, |_| Value::clone(&inner)),
            (None, _) if self.types.may_own(ty, 0) => {
                let is_ruled_out = |step: &Projection| matches!(*step, Projection::VariantField { variant: it, .. } if (it == variant) != holds);
                let gone = self.types.fields(ty).into_iter().map(|it| it.0).filter(is_ruled_out);
                state.update(&location, |value| gone.fold(value, |value, step| value.with_part(step, Value::Nothing)));
            }
            _ => {}
        }
    }

    pub fn site(&self) -> Site {
        Site { owner: self.owner, node: self.graph[self.point].origin }
    }

    /// A value that is like no other.
    pub fn fresh(&self) -> Value {
        Value::at(Root::Made { by: self.point, within: 0, permits: None }, Some(self.site()))
    }

    pub fn work(&self, kind: WorkKind, args: impl IntoIterator<Item = Value>) -> Value {
        Value::Work(Work { id: self.point, made_at: self.site(), kind, args: args.into_iter().collect() }.into())
    }
}
