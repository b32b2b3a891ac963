//! Runs a body before and after an edit side by side, along every path, until the two differ.
//!
//! Paths that lead to like states are merged, which is also what ends a loop.

mod closures;

use rustc_hash::FxHashSet;

use super::machine::{Effect, Event, Machine};
use super::program::{OperationKind, Program};
use super::value::{Atom, Fingerprint, Symbol, Symbols, Value};
use super::{Doubt, Intent};
use crate::library::Destructor;

/// How many statements and values one comparison may visit.
const FUEL: usize = 4_000_000;

pub(super) enum Failure {
    Differs(Doubt),
    TooLong,
}

struct Comparison<'p> {
    programs: [&'p Program; 2],
    intent: &'p Intent,
    symbols: Symbols,
    pending: Vec<Pair<'p>>,
    seen: FxHashSet<Vec<u32>>,
    fuel: usize,
}

#[derive(Clone)]
struct Pair<'p> {
    before: Machine<'p>,
    after: Machine<'p>,
    /// Set while the edited body has given up a value that the other still holds. Nothing may happen meanwhile.
    gap: Option<Gap>,
    laziness: closures::Laziness,
}

#[derive(Clone)]
enum Gap {
    /// A guard was dropped. The next await ends this.
    Unlocked { name: String },
    /// A closure has taken a value, and drops it whenever it is itself dropped. Only the closure may be passed on, or
    /// what has taken it in turn: the `holder`.
    Moved { name: String, holder: Option<Symbol> },
}

pub(super) fn compare(before: &Program, after: &Program, intent: &Intent) -> Result<(), Failure> {
    let mut symbols = Symbols::default();
    let arguments = Machine::fresh_arguments(before, 0, &mut symbols);
    let start = Pair::new(Machine::start(before, 0, arguments.clone()), Machine::start(after, 0, arguments));
    let (programs, pending, seen) = ([before, after], vec![start], FxHashSet::default());
    let mut comparison = Comparison { programs, intent, symbols, pending, seen, fuel: FUEL };
    while let Some(pair) = comparison.pending.pop() {
        comparison.advance(pair)?;
    }
    Ok(())
}

impl<'p> Pair<'p> {
    fn new(before: Machine<'p>, after: Machine<'p>) -> Self {
        Pair { before, after, gap: None, laziness: closures::Laziness::Same }
    }

    fn map(&self, change: impl Fn(&Machine<'p>) -> Machine<'p>) -> Self {
        Pair {
            before: change(&self.before),
            after: change(&self.after),
            gap: self.gap.clone(),
            laziness: self.laziness,
        }
    }
}

impl<'p> Comparison<'p> {
    /// Takes a pair past one event, and queues what follows.
    fn advance(&mut self, mut pair: Pair<'p>) -> Result<(), Failure> {
        let (old, new) = (self.peek(&mut pair.before)?, self.peek(&mut pair.after)?);
        if !self.is_new(&pair)? {
            return Ok(());
        }
        match (old.effect, new.effect) {
            (Effect::Drop(atom), _) if atom.is_released => {
                pair.before.commit(old.effect, Value::Gone, &mut self.symbols);
                pair.gap.take_if(|_| !pair.before.holds_released());
            }
            (Effect::Closure(_), Effect::Closure(_)) => self.make_closures(&mut pair, old, new)?,
            _ if old.is_like(&new) => return self.happen(pair, &old),
            (Effect::Return, Effect::Await) => return self.await_what_was_returned(pair, &old, &new),
            (_, Effect::Call(operation))
                if operation.kind == OperationKind::Shares && matches!(self.intent, Intent::Moves) =>
            {
                let pointer = new.operands.last().cloned().unwrap_or(Value::Gone);
                pair.after.commit(new.effect, pointer, &mut self.symbols);
            }
            (_, Effect::Drop(atom)) if self.is_meant_to_end(&pair, atom) => self.end_early(&mut pair, atom)?,
            _ => return Err(Failure::Differs(difference(&pair, &old, &new))),
        }
        self.pending.push(pair);
        Ok(())
    }

    fn peek(&mut self, machine: &mut Machine<'p>) -> Result<Event<'p>, Failure> {
        machine.peek(&mut self.symbols, &mut self.fuel).ok_or(Failure::TooLong)
    }

    fn is_new(&mut self, pair: &Pair<'p>) -> Result<bool, Failure> {
        let mut fingerprint = Fingerprint::default();
        fingerprint.words.extend([pair.laziness as u32, pair.gap.is_some().into()]);
        pair.before.describe(&mut fingerprint);
        pair.after.describe(&mut fingerprint);
        self.fuel = self.fuel.checked_sub(fingerprint.words.len() / 8).ok_or(Failure::TooLong)?;
        Ok(self.seen.insert(fingerprint.words))
    }

    /// An event that both sides agree on.
    fn happen(&mut self, mut pair: Pair<'p>, event: &Event<'p>) -> Result<(), Failure> {
        let result = self.symbols.fresh(pair.before.destructor_of_result());
        self.check_order(&mut pair, event, result)?;
        match event.effect {
            Effect::End => return Ok(()),
            Effect::Return => return self.finish_call(&pair),
            Effect::Branch(count) => {
                self.pending.extend((0..count).rev().map(|nth| pair.map(|machine| machine.branch(nth))));
                return Ok(());
            }
            // These come last, so that a difference is told of where the program runs as it should.
            Effect::Call(_) | Effect::Await if !event.is_inert() => self.pending.push(pair.map(Machine::unwinding)),
            _ => {}
        }
        for machine in [&mut pair.before, &mut pair.after] {
            machine.commit(event.effect, Value::Atom(result), &mut self.symbols);
        }
        self.pending.push(pair);
        Ok(())
    }

    /// Fails if the event could tell that a value is given up sooner, or that a closure's work is put off.
    fn check_order(&self, pair: &mut Pair<'p>, event: &Event<'p>, result: Atom) -> Result<(), Failure> {
        let what = || event.describe(&pair.before);
        let ends_another = matches!(event.effect, Effect::Drop(atom) if self.is_meant_to_end(pair, atom));
        let doubt = match &mut pair.gap {
            Some(Gap::Moved { holder, .. }) if holder.is_some_and(|it| event.takes(it)) => {
                *holder = (pair.after.destructor_of_result() == Destructor::Significant).then_some(result.identity);
                return Ok(());
            }
            _ if event.is_inert() || ends_another => return Ok(()),
            _ if pair.laziness == closures::Laziness::Deferred => format!("{} only once the future is polled", what()),
            None => return Ok(()),
            Some(Gap::Unlocked { .. }) if matches!(event.effect, Effect::Await) => {
                pair.gap = None;
                return Ok(());
            }
            Some(Gap::Unlocked { name }) => format!("{} after {name} is dropped", what()),
            Some(Gap::Moved { name, .. }) => {
                format!("{name} would be dropped along with the closure or future that takes it")
            }
        };
        Err(Failure::Differs(doubt))
    }

    fn is_meant_to_end(&self, pair: &Pair<'p>, atom: Atom) -> bool {
        let Intent::EndsEarly(named) = self.intent else { return false };
        pair.before.owner_of(atom.identity).is_some_and(|(origin, _)| named.contains(&origin))
    }

    fn end_early(&mut self, pair: &mut Pair<'p>, atom: Atom) -> Result<(), Failure> {
        let name = pair.before.owner_of(atom.identity).map(|owner| owner.1).unwrap_or_default();
        match atom.destructor {
            Destructor::Significant => {
                return Err(Failure::Differs(format!("the destructor of {name} would run before the `.await`")));
            }
            Destructor::Unlocks => pair.gap = Some(Gap::Unlocked { name }),
            Destructor::Shared | Destructor::Trivial => {}
        }
        pair.before.update(atom.identity, |atom| atom.is_released = true);
        pair.after.commit(Effect::Drop(atom), Value::Gone, &mut self.symbols);
        Ok(())
    }
}

impl Event<'_> {
    fn is_like(&self, other: &Event<'_>) -> bool {
        let has_same_operands = self.operands.len() == other.operands.len()
            && self.operands.iter().zip(&other.operands).all(|(one, other)| one.is_like(other));
        self.has_effect_of(other) && has_same_operands
    }

    fn has_effect_of(&self, other: &Event<'_>) -> bool {
        match (self.effect, other.effect) {
            (Effect::Call(one), Effect::Call(other)) => one.key == other.key,
            (Effect::Drop(one), Effect::Drop(other)) => one.identity == other.identity,
            (Effect::Branch(one), Effect::Branch(other)) => one == other,
            (one, other) => std::mem::discriminant(&one) == std::mem::discriminant(&other),
        }
    }

    /// Whether it runs no code, and touches nothing that other code could.
    fn is_inert(&self) -> bool {
        match self.effect {
            Effect::Call(operation) => matches!(operation.kind, OperationKind::Inert | OperationKind::Shares),
            Effect::Drop(atom) => atom.destructor == Destructor::Shared,
            Effect::Closure(_) | Effect::Branch(_) | Effect::End => true,
            Effect::Await | Effect::Write | Effect::Read | Effect::Return => false,
        }
    }

    fn takes(&self, identity: Symbol) -> bool {
        matches!(self.effect, Effect::Drop(atom) if atom.identity == identity)
            || self.operands.iter().any(|operand| operand.owns(identity))
    }

    /// Such as "`append` would run".
    fn describe(&self, machine: &Machine<'_>) -> String {
        match self.effect {
            Effect::Call(operation) => format!("{} would run", operation.name),
            Effect::Drop(atom) => {
                format!("{} would be dropped", machine.owner_of(atom.identity).map_or("a value".into(), |it| it.1))
            }
            Effect::Closure(_) => "a closure or future would be made".into(),
            Effect::Await => "an `.await` would come".into(),
            Effect::Write => "an assignment would be made".into(),
            Effect::Read => "a value would be read".into(),
            Effect::Branch(_) => "a condition would be tested".into(),
            Effect::Return | Effect::End => "it would return".into(),
        }
    }
}

fn difference(pair: &Pair<'_>, old: &Event<'_>, new: &Event<'_>) -> Doubt {
    match (old.effect, new.effect) {
        _ if old.has_effect_of(new) => {
            format!("{} with another value, or one that it no longer owns", old.describe(&pair.before))
        }
        (_, Effect::Drop(_)) => format!("{} sooner", new.describe(&pair.after)),
        (Effect::Drop(_), _) => format!("{} later", old.describe(&pair.before)),
        _ => format!("{} first, and {} later or never", new.describe(&pair.after), old.describe(&pair.before)),
    }
}
