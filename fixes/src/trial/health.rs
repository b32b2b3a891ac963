//! What is wrong with one item.

use opaque_insight::leaks::leak_paths;
use opaque_insight::{Analysis, Problem, Span, dependents, problems};
use opaque_solver::{DefId, Gap};

use super::anchor::Anchor;
use super::are_alike;

#[derive(Clone, Default)]
pub(super) struct Health {
    /// Each with the number of its culprits.
    pub problems: Vec<(Problem, usize)>,
    /// How much in it is not understood, or is an error that is left to rustc.
    pub unchecked: usize,
    /// Why it is skipped, if it is.
    pub skipped: Option<String>,
}

/// An item in a draft.
pub(super) struct Surveyed {
    pub anchor: Anchor,
    pub whole: Span,
    pub health: Health,
}

impl Health {
    pub fn of(cx: &Analysis<'_>, item: DefId) -> Health {
        let engine = cx.engine(item);
        let found = engine.problems(item);
        let is_unreported = |gap: &&Gap| found.iter().all(|problem| gap.site != Some(problem.site));
        let gaps = engine.checked_body(item).gaps.iter().filter(is_unreported).count();
        let skipped = engine.why_skipped(item).map(|gap| gap.reason.to_string());
        let is_half_typed = cx.program.has_syntax_errors(item);
        let findings = problems::findings(cx, item).into_iter();
        let problems = findings.map(|it| (it.problem, it.cause.map_or(0, |cause| leak_paths(&cause).len())));
        Health {
            problems: problems.chain(problems::choice_of_rules(cx, item).map(|choice| (choice, 0))).collect(),
            unchecked: if is_half_typed { usize::MAX } else { gaps.max(skipped.is_some().into()) },
            skipped,
        }
    }

    pub fn like(&self, problem: &Problem) -> impl Iterator<Item = &(Problem, usize)> {
        self.problems.iter().filter(move |it| are_alike(&it.0, problem))
    }

    pub fn is_clean(&self) -> bool {
        self.problems.is_empty() && self.unchecked == 0
    }
}

/// `first`, and then all that the edits may affect.
pub(super) fn survey(cx: &Analysis<'_>, first: DefId, edited: &[Span]) -> Option<Vec<Surveyed>> {
    let others = dependents::of(cx, edited).into_iter().map(|dependent| dependent.item).filter(|&item| item != first);
    let surveyed = |item| {
        let whole = cx.source.item_range_with_attributes(item)?.into();
        Some(Surveyed { anchor: Anchor::of(cx, item)?, whole, health: Health::of(cx, item) })
    };
    [first].into_iter().chain(others).map(surveyed).collect()
}
