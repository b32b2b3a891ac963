//! Where both sides make a closure or a future, its two graphs are compared too, each with its own captures.

use super::{Comparison, Failure, Gap, Pair, difference};
use crate::library::Destructor;
use crate::proof::Intent;
use crate::proof::machine::{Effect, Event, Machine};
use crate::proof::value::{Atom, Value};

/// How a closure that returned a future compares with the async closure that it has become.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Laziness {
    Same,
    /// It did nothing but make an async block, which stands in its place.
    Inlined,
    /// Its own work is now put off until the future is polled.
    Deferred,
}

impl<'p> Comparison<'p> {
    pub(super) fn make_closures(&mut self, pair: &mut Pair<'p>, old: Event<'p>, new: Event<'p>) -> Result<(), Failure> {
        let (Effect::Closure(before), Effect::Closure(after)) = (old.effect, new.effect) else { return Ok(()) };
        let (old_captures, mut new_captures) = (Value::Tuple(old.operands), Value::Tuple(new.operands));
        let taken = self.take_borrowed(pair, &old_captures, &mut new_captures);
        let [owned, now_owned] = [&old_captures, &new_captures].map(Value::owned);
        if let Some(moved) = (0..owned.len().max(now_owned.len()))
            .find(|&nth| owned.get(nth).map(|atom| atom.identity) != now_owned.get(nth).map(|atom| atom.identity))
        {
            let atom = owned.get(moved).unwrap_or_else(|| &now_owned[moved]);
            let name = pair.before.owner_of(atom.identity).or_else(|| pair.after.owner_of(atom.identity));
            let name = name.map_or("a value".to_owned(), |owner| owner.1);
            return Err(Failure::Differs(format!("{name} would be dropped at another time")));
        }
        let least = owned.iter().chain(&taken).map(|atom| atom.destructor).max().unwrap_or(Destructor::Trivial);
        let closure = self.symbols.fresh(least.max(pair.before.destructor_of_result()));
        if let Some((name, first)) = taken.first().and_then(|it| pair.before.owner_of(it.identity)).zip(taken.first()) {
            // Among several, the closure would also change which is dropped first.
            let is_alone = owned.iter().chain(&taken).all(|it| it == first || it.destructor <= Destructor::Shared);
            pair.gap = Some(Gap::Moved { name: name.1, holder: is_alone.then_some(closure.identity) });
        }
        let inside = self.enter([before, after], [old_captures, new_captures])?;
        self.pending.push(inside);
        pair.before.commit(old.effect, Value::Atom(closure), &mut self.symbols);
        pair.after.commit(new.effect, Value::Atom(closure), &mut self.symbols);
        Ok(())
    }

    /// Takes out of the comparison what the closure is meant to own from now on. Gives those whose drop can be seen.
    fn take_borrowed(&self, pair: &mut Pair<'p>, old: &Value, new: &mut Value) -> Vec<Atom> {
        let mut taken = Vec::new();
        new.update(&mut |atom| {
            let is_meant = matches!(self.intent, Intent::Moves) && !old.owns(atom.identity);
            match atom.destructor {
                Destructor::Shared if is_meant => {
                    pair.before.update(atom.identity, |it| it.destructor = Destructor::Trivial)
                }
                Destructor::Unlocks | Destructor::Significant
                    if is_meant && pair.before.owner_of(atom.identity).is_some() =>
                {
                    pair.before.update(atom.identity, |it| it.is_released = true);
                    taken.push(*atom);
                }
                _ => return,
            }
            atom.destructor = Destructor::Trivial;
        });
        taken
    }

    fn enter(&mut self, graphs: [usize; 2], captures: [Value; 2]) -> Result<Pair<'p>, Failure> {
        let arguments = Machine::fresh_arguments(self.programs[0], graphs[0], &mut self.symbols);
        let [before, after] = [0, 1].map(|side| {
            Machine::start(self.programs[side], graphs[side], [&captures[side..=side], &arguments].concat())
        });
        let mut pair = Pair::new(before, after);
        if pair.after.graph().is_future() && !pair.before.graph().is_future() {
            match self.returned_block(pair.before.clone())? {
                Some(block) => (pair.before, pair.laziness) = (block, Laziness::Inlined),
                None => pair.laziness = Laziness::Deferred,
            }
        }
        Ok(pair)
    }

    /// The async block that a closure returns, if that is all it does.
    fn returned_block(&mut self, mut closure: Machine<'p>) -> Result<Option<Machine<'p>>, Failure> {
        let made = self.peek(&mut closure)?;
        let Effect::Closure(graph) = made.effect else { return Ok(None) };
        let block = Value::Atom(self.symbols.fresh(Destructor::Significant));
        closure.commit(made.effect, block.clone(), &mut self.symbols);
        let next = self.peek(&mut closure)?;
        let is_returned = matches!(next.effect, Effect::Return) && next.operands == [block];
        Ok(is_returned.then(|| Machine::start(self.programs[0], graph, vec![Value::Tuple(made.operands)])))
    }

    /// `|x| call(x)` has become `async |x| call(x).await`.
    pub(super) fn await_what_was_returned(
        &mut self,
        mut pair: Pair<'p>,
        old: &Event<'p>,
        new: &Event<'p>,
    ) -> Result<(), Failure> {
        let differs = Failure::Differs(difference(&pair, old, new));
        let finished = Value::Atom(self.symbols.fresh(Destructor::Trivial));
        pair.after.commit(new.effect, finished, &mut self.symbols);
        let is_last = matches!(self.peek(&mut pair.after)?.effect, Effect::Return);
        match pair.laziness == Laziness::Deferred && old.operands[0].is_like(&new.operands[0]) && is_last {
            true => self.finish_call(&pair),
            false => Err(differs),
        }
    }

    /// A closure may be called again, with its captures as the last call left them.
    pub(super) fn finish_call(&mut self, pair: &Pair<'p>) -> Result<(), Failure> {
        if pair.laziness != Laziness::Same {
            let doubt = || Failure::Differs("each call would see what the last one did to the captures".into());
            return if pair.after.has_changed_captures { Err(doubt()) } else { Ok(()) };
        }
        let arguments = pair.before.arguments_of_next_call(&mut self.symbols);
        let again = pair.before.called_again(&arguments).zip(pair.after.called_again(&arguments));
        self.pending.extend(again.map(|(before, after)| Pair::new(before, after)));
        Ok(())
    }
}
