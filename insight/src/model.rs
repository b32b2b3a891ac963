//! The answers.

mod api;
mod explanation;
mod future;
mod opaque;
mod problem;
mod verification;

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use api::*;
pub use explanation::*;
pub use future::*;
pub use opaque::*;
pub use problem::*;
pub use verification::*;

/// A range of bytes in the text of a file, as it was given. For code made by a macro, the place in a real file
/// that it came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub path: PathBuf,
    pub range: Range<usize>,
}

impl Span {
    /// Whether the ranges overlap or meet, as a cursor meets the word that it stands at the end of.
    pub fn touches(&self, range: &Range<usize>) -> bool {
        self.range.start <= range.end && range.start <= self.range.end
    }

    pub fn order(&self) -> (PathBuf, usize) {
        (self.path.clone(), self.range.start)
    }
}

/// Prose, and the place it is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Remark {
    pub text: String,
    pub span: Option<Span>,
}

impl Remark {
    pub(crate) fn new(text: impl Into<String>, span: Option<Span>) -> Self {
        Self { text: text.into(), span }
    }
}

/// A name as it is written in code (no backticks), and where it is defined.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Link {
    pub name: String,
    pub span: Span,
}
