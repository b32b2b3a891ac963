//! Annotations that settle an ambiguity.

use opaque_typeck::Problem;

use crate::analysis::Analysis;
use crate::{Fix, Solver};

impl Analysis<'_> {
    pub(super) fn annotations(&self, _problem: &Problem, _solver: Solver) -> Vec<Fix> {
        Vec::new()
    }
}
