//! How many bodies were checked, and which were skipped, for the status.

use opaque_insight::Coverage;
use serde::Serialize;
use tower_lsp::lsp_types::Location;

use super::view::View;

/// Every status carries the list.
const MOST_LISTED: usize = 200;

#[derive(Clone, Default)]
pub struct Bodies {
    pub checked: usize,
    pub skipped: usize,
    pub listed: Vec<SkippedBody>,
}

#[derive(Clone, Serialize)]
pub struct SkippedBody {
    location: Location,
    reason: String,
}

impl Bodies {
    pub fn of_file(coverage: &Coverage, view: Option<View<'_>>) -> Bodies {
        let listed = coverage.skipped.iter().take(MOST_LISTED).filter_map(|why| {
            Some(SkippedBody { location: view.as_ref()?.location(why.span.as_ref()?)?, reason: why.text.clone() })
        });
        Bodies { checked: coverage.checked, skipped: coverage.skipped.len(), listed: listed.collect() }
    }

    pub fn of_all<'a>(parts: impl Iterator<Item = &'a Bodies>) -> Bodies {
        parts.fold(Bodies::default(), |mut all, part| {
            (all.checked, all.skipped) = (all.checked + part.checked, all.skipped + part.skipped);
            all.listed.extend(part.listed.iter().take(MOST_LISTED - all.listed.len()).cloned());
            all
        })
    }
}
