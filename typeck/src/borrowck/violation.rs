//! A use of a place against the rules of moves or of mutability.

use crate::mir::{Place, Point};

pub(super) struct Violation {
    pub point: Point,
    pub place: Place,
    pub rule: Rule,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rule {
    Moved {
        at: Point,
    },
    Uninitialized,
    Unmovable,
    Reassigned,
    /// `is_shared`: it lies behind a shared reference, and so `mut` would not help.
    Immutable {
        is_write: bool,
        is_shared: bool,
    },
}
