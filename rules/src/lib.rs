//! Where compilers differ. `opaque-project` finds out what holds for a project, and `opaque-solver` follows it.

mod compiler;
mod rules;

pub use compiler::{BorrowChecker, Compiler};
pub use rules::{RuleSet, Rules, Solver};
