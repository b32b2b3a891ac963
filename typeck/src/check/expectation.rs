//! What the context of an expression suggests about its type.

use opaque_solver::{DefineOpaqueTypes, Flags, Kind, Ty};

use super::Checker;
use crate::body::ExprId;

#[derive(Clone, Copy, Debug)]
pub(super) enum Expect {
    Nothing,
    /// The value will be coerced to this type.
    Type(Ty),
    /// Only a hint: the value will be cast to this type, or unsized to it behind a pointer.
    Like(Ty),
}

impl Expect {
    pub fn target(self) -> Option<Ty> {
        match self {
            Expect::Type(ty) => Some(ty),
            Expect::Nothing | Expect::Like(_) => None,
        }
    }
}

impl Checker<'_> {
    /// The suggested type, as far as it is known.
    pub(super) fn hint(&mut self, expect: Expect, at: ExprId) -> Option<Ty> {
        match expect {
            Expect::Type(ty) | Expect::Like(ty) => Some(self.current(ty, at)),
            Expect::Nothing => None,
        }
    }

    /// Expects a value of type `ty`, unless no value can have it.
    pub(super) fn expect_value(&self, ty: Ty) -> Expect {
        let mut tail = self.infcx.shallow(ty);
        for _ in 0..8 {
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
