//! How much of the code was checked, so that finding no problem is not taken for more than it is.

use std::path::Path;

use opaque_solver::{DefId, Gap, Site};
use opaque_typeck::PANICKED;

use crate::analysis::Analysis;
use crate::size::budget;
use crate::{Coverage, Remark, Solver, prose, spans};

pub(crate) fn of_file(cx: &Analysis<'_>, file: &Path) -> Coverage {
    let mut coverage = Coverage::default();
    for item in cx.source.items_of_file(file) {
        let has_body = cx.guarded(|| cx.program.has_body(item)).unwrap_or(true);
        if has_body || cx.options.is_thorough {
            let panicked = || Some(Gap::new(PANICKED, Site::item(item)));
            match cx.guarded(|| why_skipped(cx, item)).unwrap_or_else(panicked) {
                Some(gap) => coverage.skipped.push(skipped(cx, item, gap)),
                None => coverage.checked += usize::from(has_body),
            }
        }
    }
    coverage
}

fn why_skipped(cx: &Analysis<'_>, item: DefId) -> Option<Gap> {
    let engine = cx.engine(item);
    let in_plain_body = || cx.options.is_thorough.then(|| engine.error_in_plain_body(item))?;
    engine.why_skipped(item).or_else(in_plain_body).or_else(|| budget::why_not_measured(cx, item))
}

fn skipped(cx: &Analysis<'_>, item: DefId, gap: Gap) -> Remark {
    let Remark { text, span } = spans::of_gap(cx, gap);
    let span = span.filter(|it| it.path.is_file() || gap.site.is_some_and(|site| cx.is_local(site.owner)));
    let text = format!("{} is not checked in full, because {text}", prose::item(cx, item));
    Remark::new(text, span.or_else(|| cx.item_span(item)))
}

/// Whether a solver that finds no problem in an item can be said to accept it.
pub(crate) fn is_checked_in_full(cx: &Analysis<'_>, solver: Solver, item: DefId) -> bool {
    is_understood(cx, solver, item) && cx.engine_of(solver, item).why_skipped(item).is_none()
}

/// Whether all the types in a body are known. That takes only the first pass.
pub(crate) fn is_understood(cx: &Analysis<'_>, solver: Solver, item: DefId) -> bool {
    !cx.program.has_syntax_errors(item) && cx.engine_of(solver, item).summary(item).first_gap.is_none()
}
