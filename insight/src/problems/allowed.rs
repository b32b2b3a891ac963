//! `// opaque-lsp: allow(NAME)` above an item. A comment, since stable rustc warns of any attribute that it does not know.

use opaque_frontend::Location;
use opaque_solver::DefId;

use crate::analysis::Analysis;
use crate::size::budget::LARGE_FUTURE;
use crate::{Problem, Severity};

const NEXT_SOLVER: &str = "next-solver";

/// What the active solver rejects cannot be allowed.
pub(super) fn is_allowed(cx: &Analysis<'_>, problem: &Problem, item: DefId) -> bool {
    let is_named =
        |name: &str| problem.code.as_deref() == Some(name) || (name == NEXT_SOLVER && problem.breaks_under_next);
    (problem.severity != Severity::Error || is_named(LARGE_FUTURE))
        && text_before_name(cx, item).is_some_and(|text| allowed_names(&text).any(is_named))
}

fn text_before_name(cx: &Analysis<'_>, item: DefId) -> Option<String> {
    let (whole, name) = (cx.source.item_range_with_attributes(item)?, cx.item_span(item)?);
    cx.text_at(&Location { range: whole.range.start..name.range.start.max(whole.range.start), ..whole })
}

fn allowed_names(text: &str) -> impl Iterator<Item = &str> {
    let list = text.lines().filter_map(|line| {
        let directive = line.trim().strip_prefix("//")?.trim_start().strip_prefix("opaque-lsp:")?;
        Some(directive.trim_start().strip_prefix("allow(")?.split_once(')')?.0)
    });
    list.flat_map(|names| names.split(',')).map(str::trim)
}
