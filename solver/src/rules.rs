//! Every difference between the two solvers and the two rule sets, each decided here under its name.

/// Which of rustc's trait solvers to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Solver {
    Old,
    Next,
}

/// Which day's rules to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuleSet {
    /// The types team's design of June 2023, as in rustc 1.72.
    Notes2023,
    /// rustc 1.95.
    Current,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub solver: Solver,
    pub set: RuleSet,
}
