//! Every difference between the two solvers and the two rule sets, each decided here under its name.
//!
//! A rule that decides what compiles has a program in `project/src/probes.rs`, which asks the user's rustc about it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Which of rustc's trait solvers to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Solver {
    Old,
    Next,
}

impl Solver {
    pub const BOTH: [Solver; 2] = [Solver::Old, Solver::Next];

    pub fn other(self) -> Solver {
        match self {
            Self::Old => Self::Next,
            Self::Next => Self::Old,
        }
    }
}

/// As the `--solver` flag spells it.
impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Old => "old",
            Self::Next => "next",
        })
    }
}

/// Which day's rules to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuleSet {
    /// The types team's design of June 2023, as in rustc 1.72.
    Notes2023,
    /// rustc 1.95.
    Current,
}

impl RuleSet {
    /// The release that these rules are held to.
    pub fn rustc_version(self) -> &'static str {
        match self {
            Self::Notes2023 => "1.72",
            Self::Current => "1.95",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub solver: Solver,
    pub set: RuleSet,
}

impl Rules {
    fn is(self, solver: Solver, set: RuleSet) -> bool {
        self == Rules { solver, set }
    }

    /// Relating a definable opaque emits a deferred `AliasRelate` goal, wherever it happens. Otherwise the opaque
    /// is rigid unless the caller passes `DefineOpaqueTypes::Yes`.
    pub fn defers_alias_relate(self) -> bool {
        self.solver == Solver::Next
    }

    /// A definable opaque is never rigid: `AliasRelate` normalizes both sides, and a goal or an expression sees
    /// only the hidden type, helped by the opaque's bounds while that is unknown.
    pub fn always_normalizes_opaques(self) -> bool {
        self.is(Solver::Next, RuleSet::Current)
    }

    /// An opaque self type has its own candidates, and those of the type that it normalizes to.
    pub fn assembles_after_normalizing_self_ty(self) -> bool {
        self.is(Solver::Next, RuleSet::Notes2023)
    }

    /// `AliasRelate` tries three candidates: either side normalizes to the other, or the arguments are equal.
    pub fn alias_relate_has_three_candidates(self) -> bool {
        self.is(Solver::Next, RuleSet::Notes2023)
    }

    /// Impls are tried even where a where-clause or a bound would win over them.
    pub fn assembles_impls_beside_assumptions(self) -> bool {
        self.is(Solver::Next, RuleSet::Notes2023)
    }

    /// Autoderef goes through a definable opaque only if `Deref` is proven, not if its hidden type might have it.
    pub fn derefs_opaque_only_if_proven(self) -> bool {
        self.is(Solver::Next, RuleSet::Notes2023)
    }

    /// An opaque normalizes only when its arguments are unique generic parameters.
    pub fn normalizes_only_unique_parameters(self) -> bool {
        self.is(Solver::Next, RuleSet::Notes2023)
    }

    /// A use with other arguments is no error: it is checked against the definition.
    pub fn allows_non_defining_uses(self) -> bool {
        self.is(Solver::Next, RuleSet::Current)
    }

    /// A function's return type, and the value of a projection goal, have their definable opaques replaced by
    /// variables at once.
    pub fn replaces_opaques_eagerly(self) -> bool {
        self.solver == Solver::Old
    }

    /// Relating an opaque with an alias's opaque of the same defining scope is a hard error.
    pub fn rejects_sibling_opaques(self) -> bool {
        self.solver == Solver::Old
    }

    /// Canonical queries run under `DefiningAnchor::Bubble`, and leave it to the caller to accept what they define.
    pub fn queries_bubble(self) -> bool {
        self.is(Solver::Old, RuleSet::Notes2023)
    }

    /// An auto trait asked of an opaque in its defining scope is ambiguous, rather than a cycle met later.
    pub fn auto_trait_in_defining_scope_is_ambiguous(self) -> bool {
        self.is(Solver::Old, RuleSet::Current)
    }

    /// An auto trait that leaks from an opaque is read from its `type_of` even inside the defining scope: a cycle.
    pub fn leaks_read_type_of_in_defining_scope(self) -> bool {
        self.solver == Solver::Old
    }

    /// A closure whose arguments do not fit a bound has an error of its own, E0631, rather than an unmet bound.
    pub fn reports_closure_signature_mismatch(self) -> bool {
        self.solver == Solver::Old
    }

    /// An impl's `impl Trait` where its trait has a plain type fails as a goal, E0271, rather than as a signature.
    pub fn compares_impl_output_by_goal(self) -> bool {
        self.solver == Solver::Next
    }

    /// What is not general enough fails as a goal, rather than as a constraint between lifetimes.
    pub fn leak_check_fails_goals(self) -> bool {
        self.solver == Solver::Next
    }

    /// A returned closure that borrows a local is told as one (E0373), rather than as any other borrow (E0597).
    pub fn blames_closure_in_hidden_type(self) -> bool {
        self.solver == Solver::Old
    }

    /// Any item in an alias's module or below may define it, with no `#[define_opaque]`.
    pub fn module_is_defining_scope(self) -> bool {
        self.set == RuleSet::Notes2023
    }

    /// Matching a method's receiver, or a closure's signature with a bound, may define an opaque.
    pub fn matching_signatures_defines_opaques(self) -> bool {
        self.set == RuleSet::Current
    }

    /// Where the bounds of an alias name that alias, it stays opaque when the hidden type is held to them.
    pub fn keeps_alias_in_its_own_bounds(self) -> bool {
        self.is(Solver::Old, RuleSet::Current)
    }

    /// Defining uses that differ only in their lifetimes are kept apart, rather than rejected.
    pub fn distinguishes_permuted_lifetimes(self) -> bool {
        self.is(Solver::Old, RuleSet::Notes2023)
    }

    /// A use whose lifetime arguments are no parameters follows a defining use, rather than being an error.
    pub fn relates_uses_that_differ_in_lifetimes(self) -> bool {
        self.solver == Solver::Next
    }

    /// A call gives its opaque new lifetimes, and so a hidden type of its own, which meets the definition only at the end.
    pub fn distinguishes_calls(self) -> bool {
        self.set == RuleSet::Current
    }

    /// An item that may define an alias's opaque must do so.
    pub fn definers_must_constrain(self) -> bool {
        self.set == RuleSet::Current
    }

    /// A body that never returns still defines the alias that it is declared to return.
    pub fn fallback_defines_aliases(self) -> bool {
        !self.is(Solver::Old, RuleSet::Current)
    }

    /// A returned opaque that only recursion defines is `()`.
    pub fn undefined_return_opaque_is_unit(self) -> bool {
        !self.always_normalizes_opaques()
    }
}
