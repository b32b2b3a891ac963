//! Auto traits, as they leak out of hidden types and futures.
//!
//! The solver decides whether one holds. This module tells it what each future holds across its awaits, and when the
//! answer is no, finds out why.

mod culprit;
mod depth;
mod forgotten;
mod held;
mod parts;
mod problems;
mod recursion;

use opaque_solver::{DefId, Gap, Kind, Lang, Predicate, PredicateKind, Proof, Ty, limits};

use self::culprit::Findings;
pub(crate) use self::held::Futures;
use crate::{Engine, Leak, LeakStep};

const PROOF_LEVELS: usize = 20;

impl Engine<'_> {
    /// Whether `ty`, usually an opaque, has an auto trait as seen from the item `within`. Even its own function sees
    /// an opaque as callers do.
    pub fn leak(&self, ty: Ty, within: DefId, auto_trait: Lang) -> Leak {
        let Some(auto_trait) = self.program.lang_item(auto_trait) else {
            return Leak::Unknown(Gap::new("the standard library lacks this trait", None));
        };
        if self.is_promised(ty, auto_trait) {
            return Leak::Promised;
        }
        let goal = Predicate::implements(auto_trait, [ty]);
        let mut findings = self.find_culprits(goal, within, 1);
        let (path, limit) =
            limits::observed(|| findings.culprits.pop().or_else(|| self.forgotten_lifetime(goal, within)));
        if let Some(path) = path {
            return Leak::No(path);
        }
        findings.gap = findings.gap.or(limit);
        match findings {
            Findings { gap: Some(gap), .. } => Leak::Unknown(gap),
            Findings { conditions, .. } if conditions.is_empty() => Leak::Yes,
            Findings { conditions, .. } => Leak::When(conditions.into_iter().map(|it| it.goal).collect()),
        }
    }

    /// The path from `ty` to the part that asks for `condition`, one of those in a [`Leak::When`].
    pub fn path_to_condition(&self, ty: Ty, within: DefId, auto_trait: Lang, condition: Predicate) -> Vec<LeakStep> {
        let goal = self.program.lang_item(auto_trait).map(|def| Predicate::implements(def, [ty]));
        let mut conditions = goal.into_iter().flat_map(|goal| self.find_culprits(goal, within, 1).conditions);
        conditions.find(|it| it.goal == condition).map(|it| it.path).unwrap_or_default()
    }

    /// These clauses, and all that follow from them by supertraits.
    pub fn elaborate(&self, clauses: impl IntoIterator<Item = Predicate>) -> Vec<Predicate> {
        self.cx().elaborate(clauses)
    }

    /// How a goal is answered once auto traits are followed into hidden types and futures.
    pub fn prove_with_leaks(&self, goal: Predicate, within: DefId) -> Proof {
        self.following_leaks(within).prove(goal, PROOF_LEVELS)
    }

    fn is_promised(&self, ty: Ty, auto_trait: DefId) -> bool {
        let says_so =
            |bound: &Predicate| bound.kind == PredicateKind::Trait(auto_trait) && bound.self_ty().def() == ty.def();
        matches!(ty.kind(), Kind::Opaque(_) | Kind::Projection(_))
            && self.cx().implied_bounds(ty.kind()).iter().any(says_so)
    }
}
