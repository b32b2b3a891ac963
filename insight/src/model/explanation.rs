//! How each solver reached its answer.

use serde::{Deserialize, Serialize};

use crate::{Solver, Span};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    /// The answer in plain words, on one line.
    pub summary: String,
    /// The problem, opaque or item explained.
    pub span: Span,
    /// Old first.
    pub proofs: Vec<Proof>,
}

/// The proof trees that one solver built.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    pub solver: Solver,
    pub outcome: Outcome,
    /// Whether this solver has an error. One that could not finish is ambiguous too, and has none.
    pub is_rejected: bool,
    /// This solver's answer, on one line: "accepts, with the hidden type `u32`".
    pub verdict: String,
    pub steps: Vec<ProofStep>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProofStep {
    pub kind: ProofStepKind,
    /// One line of prose: "`Tait: Trait<_>`", "`impl<T> Trait<i32> for T`".
    pub text: String,
    pub outcome: Outcome,
    pub span: Option<Span>,
    /// This step defined the hidden type, left it ambiguous, or caused the error.
    pub is_decisive: bool,
    /// Routine, so shown folded. Never set on a step that leads to a decisive one.
    pub is_noise: bool,
    /// Nested at most 48 deep.
    pub children: Vec<ProofStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProofStepKind {
    Goal,
    Candidate,
    /// Something done or decided: "the hidden type of `Tait` is now `u32`".
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Holds,
    Ambiguous,
    Fails,
}
