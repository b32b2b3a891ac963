//! Runs one graph of a MIR on symbolic values, from each event that the program could observe to the next.

use std::collections::BTreeMap;

use opaque_solver::{Kind, Mutability, Node};
use opaque_typeck::mir::{Access, Body, Local, Operand, Place, Point, Projection, Role, Rvalue, StatementKind};

use super::program::{Operation, OperationKind, Program};
use super::value::{Atom, Fingerprint, Symbol, Symbols, Value};
use crate::library::Destructor;

#[derive(Clone)]
pub(super) struct Machine<'p> {
    program: &'p Program,
    index: usize,
    /// The statement to run next. There are several at a branch, and none at the end of an unwinding.
    next: Vec<Point>,
    locals: BTreeMap<Local, Value>,
    /// What a branch would now be on.
    condition: Value,
    pub has_changed_captures: bool,
}

pub(super) struct Event<'p> {
    pub effect: Effect<'p>,
    pub operands: Vec<Value>,
}

#[derive(Clone, Copy)]
pub(super) enum Effect<'p> {
    Call(&'p Operation),
    /// A closure or a future is made, with this graph. The operands are its captures.
    Closure(usize),
    Await,
    Drop(Atom),
    /// Of what other code may see: through a pointer, to a field or to a capture.
    Write,
    /// Of what other code may change, or of an index that may be out of bounds.
    Read,
    Branch(usize),
    Return,
    /// The end of an unwinding, a call that never returns, or a loop in which nothing happens.
    End,
}

impl<'p> Machine<'p> {
    pub fn start(program: &'p Program, index: usize, inputs: Vec<Value>) -> Self {
        let locals = program.mir.bodies[index].inputs.iter().copied().zip(inputs).collect();
        Machine { program, index, next: vec![Point(0)], locals, condition: Value::Gone, has_changed_captures: false }
    }

    /// The same closure, called once more. `None` if a call uses it up.
    pub fn called_again(&self, arguments: &[Value]) -> Option<Self> {
        let environment = self.graph().closure.and(self.graph().inputs.first())?;
        let captures =
            self.locals.get(environment).filter(|_| matches!(self.graph()[*environment].ty.kind(), Kind::Ref(_)))?;
        Some(Machine::start(self.program, self.index, [std::slice::from_ref(captures), arguments].concat()))
    }

    pub fn graph(&self) -> &'p Body {
        &self.program.mir.bodies[self.index]
    }

    /// Unknown values for the parameters of a function or closure.
    pub fn fresh_arguments(program: &Program, index: usize, symbols: &mut Symbols) -> Vec<Value> {
        let graph = &program.mir.bodies[index];
        let params = graph.inputs.iter().filter(|&&input| graph[input].role != Role::Environment);
        params.map(|&input| Value::Atom(symbols.fresh(program.destructor(graph[input].ty)))).collect()
    }

    pub fn arguments_of_next_call(&self, symbols: &mut Symbols) -> Vec<Value> {
        Machine::fresh_arguments(self.program, self.index, symbols)
    }

    /// Runs up to the next event, and tells what it is. `None` once `fuel` is spent.
    pub fn peek(&mut self, symbols: &mut Symbols, fuel: &mut usize) -> Option<Event<'p>> {
        for _ in 0..=self.graph().statements.len() {
            *fuel = fuel.checked_sub(1)?;
            let (effect, operands) = match self.next[..] {
                [] => (Effect::End, Vec::new()),
                [point] => match self.step(point, symbols) {
                    Some(event) => event,
                    None => {
                        self.next = self.graph()[point].next.to_vec();
                        continue;
                    }
                },
                _ => (Effect::Branch(self.next.len()), vec![self.condition.clone()]),
            };
            return Some(Event { effect, operands });
        }
        Some(Event { effect: Effect::End, operands: Vec::new() })
    }

    /// Lets the event that was peeked at happen. `result` is that of a call, or the closure that is made.
    pub fn commit(&mut self, effect: Effect<'_>, result: Value, symbols: &mut Symbols) {
        let [point] = self.next[..] else { return };
        let statement = &self.graph()[point];
        match (&statement.kind, effect) {
            // The statement is run again, for what else it drops.
            (kind, Effect::Drop(dropped)) => {
                let mut first = Some(dropped.identity);
                let mut take = |atom: &mut Atom| {
                    if atom.destructor > Destructor::Trivial && first.take_if(|it| *it == atom.identity).is_some() {
                        (atom.destructor, atom.is_released) = (Destructor::Trivial, false);
                    }
                };
                return kind.accesses(|place, _| self.slot(place).into_iter().for_each(|it| it.0.update(&mut take)));
            }
            (StatementKind::Assign(target, _), Effect::Write) => {
                self.move_operands(point);
                self.change(target, symbols);
            }
            (StatementKind::Assign(target, _), _) => {
                self.move_operands(point);
                self.assign(target, result);
            }
            // A finished future has nothing left to drop, and stands for its output.
            (&StatementKind::Await(future), _) => _ = self.locals.insert(future, result.borrowed()),
            _ => {}
        }
        self.next = statement.next.to_vec();
    }

    /// What the result of the event that was peeked at has to drop.
    pub fn destructor_of_result(&self) -> Destructor {
        match self.next.first().map(|&point| &self.graph()[point].kind) {
            Some(StatementKind::Assign(target, _)) => self.program.destructor(self.graph().ty(target)),
            _ => Destructor::Trivial,
        }
    }

    pub fn branch(&self, nth: usize) -> Self {
        let mut taken = Machine { next: vec![self.next[nth]], condition: Value::Gone, ..self.clone() };
        // What nothing will look at again would only keep like paths from being merged.
        taken.locals.retain(|&local, value| {
            self.program.is_live(self.index, local, self.next[nth])
                || self.graph()[local].role == Role::Environment
                || !value.owned().is_empty()
        });
        taken
    }

    /// The run on which the call that was peeked at panics, or the future is dropped at the await.
    pub fn unwinding(&self) -> Self {
        let mut unwinding = Machine { next: Vec::from_iter(self.graph()[self.next[0]].unwind), ..self.clone() };
        unwinding.move_operands(self.next[0]);
        unwinding.locals.retain(|_, value| !value.owned().is_empty());
        unwinding.condition = Value::Gone;
        unwinding
    }

    /// Where the variable or temporary that owns a value comes from, and what a message calls it.
    pub fn owner_of(&self, identity: Symbol) -> Option<(Node, String)> {
        let (&local, value) = self.locals.iter().find(|(_, value)| value.owns(identity))?;
        let graph = self.graph();
        let name = match (graph[local].role, value) {
            (Role::Environment, Value::Tuple(captures)) => {
                captures.iter().zip(&graph.upvars).find(|it| it.0.owns(identity)).map(|it| it.1.name.clone())
            }
            _ => graph.name(local).map(|name| name.to_string()),
        };
        Some((graph[local].origin, name.map_or("a temporary".to_owned(), |name| format!("`{name}`"))))
    }

    pub fn update(&mut self, identity: Symbol, change: impl Fn(&mut Atom)) {
        let is_it = |atom: &Atom| atom.identity == identity && atom.destructor > Destructor::Trivial;
        let mut change = |atom: &mut Atom| {
            if is_it(atom) {
                change(atom)
            }
        };
        self.locals.values_mut().for_each(|value| value.update(&mut change));
    }

    pub fn holds_released(&self) -> bool {
        self.locals.values().flat_map(Value::owned).any(|atom| atom.is_released)
    }

    pub fn describe(&self, fingerprint: &mut Fingerprint) {
        let sizes = [self.index, self.next.len(), self.locals.len(), self.has_changed_captures.into()];
        fingerprint.words.extend(sizes.map(|it| it as u32).into_iter().chain(self.next.iter().map(|point| point.0)));
        for (local, value) in &self.locals {
            fingerprint.words.push(local.0);
            fingerprint.add(value);
        }
        if self.next.len() > 1 {
            fingerprint.add(&self.condition);
        }
    }

    /// Runs a statement, unless it is an event.
    fn step(&mut self, point: Point, symbols: &mut Symbols) -> Option<(Effect<'p>, Vec<Value>)> {
        match &self.graph()[point].kind {
            StatementKind::Assign(target, value) => return self.assignment(point, target, value, symbols),
            // What is overwritten through a pointer is dropped as a part of that write.
            StatementKind::Drop { place, .. } => {
                let dropped = self.slot(place).filter(|slot| slot.1 == place.projections.len() && !place.is_indirect());
                return Some((Effect::Drop(*dropped?.0.owned().first()?), Vec::new()));
            }
            &StatementKind::Await(future) => return Some((Effect::Await, vec![self.read(&future.into(), symbols)])),
            StatementKind::Return => return Some((Effect::Return, vec![self.read(&Local::RETURN.into(), symbols)])),
            StatementKind::Inspect(place) => self.condition = self.read(place, symbols).borrowed(),
            &StatementKind::StorageDead(local) if self.graph()[local].role != Role::Environment => {
                self.locals.remove(&local);
            }
            _ => {}
        }
        None
    }

    fn assignment(
        &mut self,
        point: Point,
        target: &Place,
        value: &Rvalue,
        symbols: &mut Symbols,
    ) -> Option<(Effect<'p>, Vec<Value>)> {
        let (graph, operation) = (self.graph(), self.program.operation(self.index, point));
        let operands: Vec<Value> = value.operands().map(|operand| self.operand(operand, symbols)).collect();
        let result = match (value, operation.map(|it| (it, it.kind))) {
            (&Rvalue::Closure { body, .. }, _) => return Some((Effect::Closure(body), operands)),
            (Rvalue::Use(Operand::Copy(place)), _) if self.may_change_unseen(place) => {
                return Some((Effect::Read, operands));
            }
            (&Rvalue::Plain(ty, _), _) if ty.kind() == Kind::Tuple && graph[point].unwind.is_some() => {
                return Some((Effect::Read, operands));
            }
            (Rvalue::Borrow(kind, place), _) => {
                let seen = self.read(place, symbols).borrowed();
                if kind.mutability() == Mutability::Mut {
                    self.change(place, symbols);
                }
                seen
            }
            (&Rvalue::Output(future), _) => {
                let finished = self.read(&future.into(), symbols);
                symbols.computed("output", &[finished], self.program.destructor(graph.ty(target)))
            }
            (Rvalue::Aggregate { .. }, None) => Value::Tuple(operands),
            (_, Some((operation, OperationKind::Pure))) => {
                symbols.computed(&operation.key, &operands, Destructor::Trivial)
            }
            (_, Some((_, OperationKind::Drop))) => match operands.last()?.owned().first() {
                Some(&atom) => return Some((Effect::Drop(atom), Vec::new())),
                None => Value::Gone,
            },
            (_, None | Some((_, OperationKind::Identity))) => operands.last().cloned().unwrap_or(Value::Gone),
            (_, Some((operation, _))) => return Some((Effect::Call(operation), operands)),
        };
        if !target.projections.is_empty() {
            return Some((Effect::Write, vec![self.read(target, symbols).borrowed(), result]));
        }
        self.move_operands(point);
        self.assign(target, result);
        None
    }

    fn may_change_unseen(&self, place: &Place) -> bool {
        let base = &self.graph()[place.base];
        base.role == Role::Static
            || (0..place.projections.len()).any(|steps| matches!(place.type_along(base.ty, steps).kind(), Kind::Ptr(_)))
    }

    fn assign(&mut self, target: &Place, value: Value) {
        if self.graph().ty(target).kind() == Kind::Bool {
            self.condition = value.clone();
        }
        let is_unit = self.graph().ty(target) == opaque_solver::Ty::unit();
        self.locals.insert(target.base, if is_unit { Value::Gone } else { value });
    }

    fn operand(&self, operand: &Operand, symbols: &mut Symbols) -> Value {
        match operand {
            Operand::Copy(place) => self.read(place, symbols).borrowed(),
            Operand::Move(place) => self.read(place, symbols),
            Operand::Constant(_) => Value::Gone,
            &Operand::Item(item, ty) => symbols.computed(self.program.path(item.def), &[], self.program.destructor(ty)),
        }
    }

    fn read(&self, place: &Place, symbols: &mut Symbols) -> Value {
        let whole = self.locals.get(&place.base).cloned().unwrap_or(Value::Gone);
        place.projections.iter().fold(whole, |value, &(step, ty)| match (value, step) {
            (value, Projection::Deref) => value,
            (Value::Tuple(parts), Projection::Field(index)) => parts.into_iter().nth(index).unwrap_or(Value::Gone),
            (Value::Atom(atom), _) => symbols.part(atom, &format!("{step:?}"), self.program.destructor(ty)),
            (other, _) => symbols.computed(&format!("{step:?}"), &[other], Destructor::Trivial),
        })
    }

    /// The smallest value that is kept by itself and holds a place, and how many of the place's steps lead to it.
    fn slot(&mut self, place: &Place) -> Option<(&mut Value, usize)> {
        let mut value = self.locals.get_mut(&place.base)?;
        for (steps, &(step, _)) in place.projections.iter().enumerate() {
            value = match (value, step) {
                (value, Projection::Deref) => value,
                (Value::Tuple(parts), Projection::Field(index)) => parts.get_mut(index)?,
                (value, _) => return Some((value, steps)),
            };
        }
        Some((value, place.projections.len()))
    }

    fn change(&mut self, place: &Place, symbols: &mut Symbols) {
        self.has_changed_captures |= self.graph()[place.base].role == Role::Environment;
        self.slot(place).into_iter().for_each(|(value, _)| symbols.change(value));
    }

    fn move_operands(&mut self, point: Point) {
        let (program, graph) = (self.program, self.graph());
        graph[point].kind.accesses(|place, access| {
            let Some((value, steps)) = self.slot(place).filter(|_| access == Access::Move) else { return };
            let is_all = |at| program.is_sole_part(place.type_along(graph[place.base].ty, at), place.projections[at].0);
            if (steps..place.projections.len()).all(is_all) {
                *value = Value::Gone;
            }
        });
    }
}
