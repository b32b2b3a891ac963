//! `// opaque-lsp: allow(NAME)` above an item. A comment, since stable rustc warns of any attribute that it does not know.

use opaque_frontend::Location;
use opaque_solver::DefId;

use super::budget::LARGE_FUTURE;
use crate::analysis::Analysis;
use crate::{Problem, Severity};

const NEXT_SOLVER: &str = "next-solver";

impl Analysis<'_> {
    /// What the active solver rejects cannot be allowed.
    pub(super) fn is_allowed(&self, problem: &Problem, item: DefId) -> bool {
        let is_named =
            |name: &str| problem.code.as_deref() == Some(name) || (name == NEXT_SOLVER && problem.breaks_under_next);
        (problem.severity != Severity::Error || is_named(LARGE_FUTURE))
            && self.text_before_name(item).is_some_and(|text| allowed_names(&text).any(is_named))
    }

    fn text_before_name(&self, item: DefId) -> Option<String> {
        let (whole, name) = (self.source.item_range_with_attributes(item)?, self.item_span(item)?);
        self.text_at(&Location { range: whole.range.start..name.range.start.max(whole.range.start), ..whole })
    }
}

fn allowed_names(text: &str) -> impl Iterator<Item = &str> {
    let list = text.lines().filter_map(|line| {
        let directive = line.trim().strip_prefix("//")?.trim_start().strip_prefix("opaque-lsp:")?;
        Some(directive.trim_start().strip_prefix("allow(")?.split_once(')')?.0)
    });
    list.flat_map(|names| names.split(',')).map(str::trim)
}
