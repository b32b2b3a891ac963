//! How the project's own rustc behaves, where compilers differ.

use crate::{RuleSet, Rules, Solver};

/// The default is rustc 1.95 with no flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Compiler {
    pub solver: Solver,
    pub borrow_checker: BorrowChecker,
    /// A diverging expression falls back to `!` in every edition, and not only from 2024 on.
    pub always_falls_back_to_never: bool,
    /// Where its solver departs from ours in a body that uses an opaque which it defines. Completes "it differs in …".
    pub differs_in_recursion: Option<&'static str>,
    /// The same for a body that defines the opaque of an alias.
    pub differs_in_aliases: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BorrowChecker {
    /// Non-lexical lifetimes.
    Nll,
    /// As under `-Zpolonius=next`.
    Polonius,
    /// It accepts more than either.
    Unknown,
}

impl Compiler {
    /// Those that its solver was compared with.
    pub fn rules(self) -> Rules {
        Rules { solver: self.solver, set: RuleSet::Current }
    }
}

impl Default for Compiler {
    fn default() -> Self {
        Compiler {
            solver: Solver::Old,
            borrow_checker: BorrowChecker::Nll,
            always_falls_back_to_never: false,
            differs_in_recursion: None,
            differs_in_aliases: None,
        }
    }
}
