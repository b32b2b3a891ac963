//! Our answers beside rustc's.

use serde::{Deserialize, Serialize};

use crate::{Solver, Span};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verification {
    /// The compiler that was asked: "rustc 1.95.0".
    pub rustc: String,
    /// The crates of the workspace that it was asked about and checked, to their end or to an error.
    pub reached: Vec<String>,
    /// Those that it did not check: a dependency has an error, or they only use what it was asked about.
    pub unreached: Vec<String>,
    /// Hidden types under the active solver.
    pub opaques: Vec<ComparedOpaque>,
    /// One for each solver that was run, old first.
    pub verdicts: Vec<ComparedVerdict>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ComparedOpaque {
    /// The same as [`Opaque::span`](crate::Opaque::span).
    pub span: Span,
    pub owner: String,
    pub ours: Option<String>,
    pub rustc: Option<String>,
    /// One type spelled two ways agrees.
    pub agreement: Agreement,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ComparedVerdict {
    pub solver: Solver,
    pub ours: Vec<Rejection>,
    /// All that it printed, in whichever file or crate.
    pub rustc: Vec<Rejection>,
    pub agreement: Agreement,
}

/// What `cargo check` makes of the selected targets.
#[derive(Clone, Debug, Default)]
pub struct Compilation {
    pub errors: Vec<Rejection>,
    /// No crate went unchecked for an error in one that it depends on.
    pub is_complete: bool,
}

/// An error, from either side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rejection {
    pub code: Option<String>,
    pub message: String,
    /// What is said of the place: "expected `u8`, found `bool`".
    pub label: Option<String>,
    pub span: Option<Span>,
}

impl Rejection {
    /// The message and the label, on one line.
    pub fn text(&self) -> String {
        let whole = self.label.iter().fold(self.message.clone(), |message, label| format!("{message}: {label}"));
        Vec::from_iter(whole.split_whitespace()).join(" ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Agreement {
    Same,
    Different,
    /// One side has no answer, or rustc's errors are not about opaque types.
    Unknown,
}
