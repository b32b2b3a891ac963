//! What the context of an expression suggests about its type.

use opaque_solver::{DefineOpaqueTypes, Flags, Kind, Ty};

use super::Checker;
use crate::body::ExprId;

#[derive(Clone, Copy, Debug)]
pub(super) enum Expect {
    Nothing,
    /// The value will be coerced to this type.
    Type(Ty),
    /// Only a hint: the value may be unsized to this type behind a pointer.
    Like(Ty),
    /// A weaker hint still, which branches ignore: the value will be cast to this type.
    Cast(Ty),
}

impl Expect {
    pub fn target(self) -> Option<Ty> {
        match self {
            Expect::Type(ty) => Some(ty),
            Expect::Nothing | Expect::Like(_) | Expect::Cast(_) => None,
        }
    }

    pub fn suggestion(self) -> Option<Ty> {
        match self {
            Expect::Type(ty) | Expect::Like(ty) | Expect::Cast(ty) => Some(ty),
            Expect::Nothing => None,
        }
    }
}

impl Checker<'_> {
    /// The suggested type, as far as it is known.
    pub(super) fn hint(&mut self, expect: Expect, at: ExprId) -> Option<Ty> {
        expect.suggestion().map(|ty| self.current(ty, at))
    }

    /// Expects a value of type `ty`, unless no value can have it.
    pub(super) fn expect_value(&self, ty: Ty) -> Expect {
        let mut tail = self.infcx.shallow(ty);
        // Only a struct that rustc rejects nests deeper.
        for _ in 0..opaque_solver::limits::RECURSION_LIMIT {
            match self.infcx.last_field(tail) {
                Some(field) => tail = self.infcx.shallow(field),
                None => break,
            }
        }
        if matches!(tail.kind(), Kind::Str | Kind::Slice | Kind::Dyn) { Expect::Like(ty) } else { Expect::Type(ty) }
    }

    /// Branches are not coerced to a mere variable, lest the first decide for all.
    pub(super) fn expect_of_branches(&mut self, expect: Expect, at: ExprId) -> Expect {
        match expect {
            Expect::Type(ty) if self.current(ty, at).is_general_var() => Expect::Nothing,
            Expect::Cast(_) => Expect::Nothing,
            other => other,
        }
    }

    /// What `inputs` would be if `output` had the expected type. Nothing is committed: a coercion may come between.
    pub(super) fn inputs_for_output(&mut self, inputs: &[Ty], output: Ty, expect: Expect) -> Vec<Ty> {
        let Some(expected) = expect.target().filter(|_| self.infcx.resolve(output).has(Flags::TYPE_VAR)) else {
            return inputs.to_vec();
        };
        let snapshot = self.infcx.snapshot();
        let fits = self.infcx.equate(output, expected, DefineOpaqueTypes::Yes).and_then(|()| self.infcx.solve_goals());
        let keep_if_known = |&input: &Ty| {
            let guess = self.infcx.resolve(input);
            let is_stale = guess.find(Flags::TYPE_VAR, |part| snapshot.predates(part).then_some(())).is_some();
            // A bare variable is better left as it is, since its own bounds guide a closure.
            if fits.is_err() || is_stale || guess.is_general_var() { input } else { guess }
        };
        let guesses = inputs.iter().map(keep_if_known).collect();
        self.infcx.roll_back(snapshot);
        guesses
    }
}
