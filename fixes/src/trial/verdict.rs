//! How a candidate has fared.

use opaque_insight::{Problem, Span};

use crate::proof::Doubt;

pub(super) struct Verdict {
    pub outcome: Outcome,
    /// The items that it edits or may break, in the settled text.
    pub affected: Vec<Span>,
    /// What its proof leaves open.
    pub doubt: Option<Doubt>,
}

pub(super) enum Outcome {
    Passes,
    Fails(String),
    /// This is still to fix.
    Leaves(Box<Problem>),
    /// Nothing is left but the problem itself, with fewer culprits. `doubt` is set if one is in an edited item.
    Lessens {
        rest: Box<Problem>,
        doubt: Option<Doubt>,
    },
}
