//! What other crates can rely on. Nothing here holds a position or a hidden type.

use std::collections::BTreeMap;

pub use opaque_project::AUTO_TRAITS;

use crate::{Problem, Remark};

/// The public opaques of some libraries, by the name of the crate, each sorted by path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Api {
    pub crates: BTreeMap<String, Vec<PublicOpaque>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicOpaque {
    /// Never empty, and the shortest first. `#1` ends those of an opaque that is only a part of the returned type.
    pub paths: Vec<String>,
    /// The type and const parameters in scope, in the order that the impl's header and the inputs mention them.
    pub generics: Vec<String>,
    /// The auto traits that its where-clauses demand of every caller: `T: Send`.
    pub given: Vec<String>,
    /// `Iterator<Item = u8>`
    pub bounds: Vec<String>,
    /// A type parameter by its name, and a lifetime once for each place that it has: `'a of argument 2`.
    pub captures: Vec<String>,
    /// The lifetimes among its bounds, spelled as in `captures`.
    pub outlives: Vec<String>,
    /// One for each of [`AUTO_TRAITS`].
    pub auto_traits: [Guarantee; 5],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guarantee {
    Yes,
    /// When all these bounds hold, which are sorted.
    When(Vec<String>),
    No,
    /// A trait's method does not promise it, so it depends on the impl.
    PerImpl,
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct ApiReport {
    pub api: Api,
    /// Why answers are unknown, or opaques may be missing.
    pub gaps: Vec<Remark>,
}

#[derive(Clone, Debug, Default)]
pub struct ApiComparison {
    /// An error breaks callers, a warning may or could not be judged, and the rest are gains.
    pub changes: Vec<Problem>,
    /// How many opaques of the snapshot were found again.
    pub compared: usize,
    /// How many of those have an answer that the snapshot does not know.
    pub unguarded: usize,
    /// The libraries of the snapshot that the workspace has, and that are not selected.
    pub absent_crates: Vec<String>,
    /// Those that it no longer has. Each is among the changes too.
    pub removed_crates: Vec<String>,
}
