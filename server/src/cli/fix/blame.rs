//! Which fixes brought the errors that rustc has after them.
//!
//! rustc stops at the first crate that fails, and runs its lints only on a crate with no other error. So a fix also
//! uncovers errors that were there all along, and those are not laid on it.

use opaque_fixes::{AppliedFix, Repair};
use opaque_insight::{Compilation, Rejection, Span};

/// Each fix once, with the first error that it may have brought.
pub(super) fn new_errors<'r>(
    repair: &'r Repair,
    before: &Compilation,
    after: &Compilation,
) -> Vec<(&'r AppliedFix, String)> {
    let mut blamed: Vec<(&AppliedFix, String)> = Vec::new();
    for error in &after.errors {
        let Some(place) = error.span.as_ref().map(|span| repair.before_fixing(span)) else { continue };
        let is_here = |known: &Span| known.path == place.path && known.touches(&place.range);
        let is_it = |known: &Rejection| known.code == error.code && known.span.as_ref().is_some_and(is_here);
        let is_ours = |(code, span): &(Option<String>, Span)| *code == error.code && is_here(span);
        if before.errors.iter().any(is_it) || repair.problems.iter().any(is_ours) {
            continue;
        }
        let is_lint = error.code.as_ref().is_some_and(|code| !code.starts_with('E'));
        let is_in_affected_item = repair.fixes.iter().any(|fix| fix.affected.iter().any(is_here));
        let is_suspect = |fix: &&AppliedFix| match () {
            _ if is_in_affected_item => fix.affected.iter().any(is_here),
            _ if is_lint => fix.place.path == place.path,
            _ => before.is_complete,
        };
        let suspects = Vec::from_iter(repair.fixes.iter().filter(is_suspect));
        // An error in an item that one fix edits is first laid on that one, and not on those that the item only calls.
        let edits_it = |fix: &&AppliedFix| {
            fix.affected
                .iter()
                .any(|item| is_here(item) && item.path == fix.place.path && item.touches(&fix.place.range))
        };
        let nearest = Vec::from_iter(suspects.iter().copied().filter(edits_it));
        for fix in if nearest.is_empty() { suspects } else { nearest } {
            if blamed.iter().all(|known| known.0 != fix) {
                blamed.push((fix, error.text()));
            }
        }
    }
    blamed
}
