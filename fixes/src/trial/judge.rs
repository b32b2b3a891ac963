//! What one more candidate makes of a draft.

use opaque_insight::print::member_name;
use opaque_insight::{Analysis, Cancelled, Problem, Severity, Span, prose};

use super::anchor::Anchor;
use super::health::{Health, Surveyed, survey};
use super::proposal::Proposal;
use super::verdict::{Outcome, Verdict};
use super::{Trial, are_alike};
use crate::patch::Patch;
use crate::proof::{self, Callees, Doubt, Program};

impl Trial<'_, '_> {
    /// `patch` ends with `proposal`.
    pub(super) fn judge(&mut self, patch: &Patch, proposal: &Proposal) -> Result<Verdict, Cancelled> {
        let Span { path, range } = self.problem.span.clone();
        let moved = patch.forward(&path, range.start);
        let (mut outcome, mut affected) = (Outcome::Passes, Vec::new());
        // Most candidates fail in the problem's own item, which is quick to see.
        for edited in [Vec::new(), patch.spans()] {
            self.draft.show(patch);
            let Some(items) = self.ask(|cx| survey(cx, cx.source.item_at(&path, moved)?, &edited))? else {
                return Ok(Verdict { outcome: Outcome::Fails("an item is gone".into()), affected, doubt: None });
            };
            affected = items.iter().map(|item| patch.span_back(&item.whole)).collect();
            outcome = self.compare(&items, patch, proposal.candidate.guess.is_some())?;
            if matches!(outcome, Outcome::Fails(_) | Outcome::Leaves(_)) {
                break;
            }
        }
        if let Outcome::Fails(_) = outcome {
            return Ok(Verdict { outcome, affected, doubt: None });
        }
        self.draft.show(patch);
        let step = Patch::default().then(&proposal.candidate.edits).unwrap_or_default();
        let (proved, culprit) =
            self.ask(|cx| Some((prove(cx, proposal, &step), culprit_left(cx, proposal, &step, &outcome))))?.unzip();
        let proved = proved.unwrap_or_else(|| Err(format!("it was not proved, because {}", opaque_typeck::PANICKED)));
        if let Outcome::Lessens { doubt, .. } = &mut outcome {
            *doubt = culprit.flatten();
        }
        Ok(Verdict { outcome, affected, doubt: proved.err() })
    }

    /// The first of `items` is the problem's own.
    pub(super) fn compare(&mut self, items: &[Surveyed], patch: &Patch, is_guess: bool) -> Result<Outcome, Cancelled> {
        let (problem, mut outcome) = (self.problem.clone(), Outcome::Passes);
        let moved = patch.forward(&problem.span.path, problem.span.range.start);
        let gravest_allowed = if is_guess { Severity::Warning } else { problem.severity };
        for (index, Surveyed { anchor, health: after, .. }) in
            items.iter().enumerate().filter(|it| !it.1.health.is_clean())
        {
            let before = self.health_before(anchor.before(patch))?;
            if after.unchecked > before.unchecked {
                return Ok(Outcome::Fails(after.skipped.clone().unwrap_or_else(|| "less is understood".into())));
            }
            // One line is fixed at once, as when both arguments of a call need pinning.
            let on_its_line = if is_guess || index > 0 { 1 } else { self.on_its_line(&before).max(1) };
            let is_left = |left: &&Problem| {
                let must_go = if index == 0 && are_alike(left, &problem) { on_its_line } else { 0 };
                left.severity >= gravest_allowed && after.like(left).count() + must_go > before.like(left).count()
            };
            let left = Vec::from_iter(after.problems.iter().map(|it| &it.0).filter(is_left));
            let Some(&nearest) = left.iter().min_by_key(|it| it.span.range.start.abs_diff(moved)) else { continue };
            let culprits = |health: &Health| health.like(&problem).map(|it| it.1).sum::<usize>();
            let is_lessened = index == 0
                && left.iter().all(|it| are_alike(it, &problem))
                && after.like(&problem).count() <= before.like(&problem).count()
                && culprits(after) < culprits(&before);
            let rest = Box::new(nearest.clone());
            outcome = match outcome {
                Outcome::Leaves(_) => outcome,
                _ if is_lessened => Outcome::Lessens { rest, doubt: None },
                _ => Outcome::Leaves(rest),
            };
        }
        Ok(outcome)
    }

    /// How many problems like the one under trial were on its line.
    fn on_its_line(&mut self, before: &Health) -> usize {
        let Span { path, range } = &self.problem.span;
        let text = self.draft.settled_text(path);
        let is_on_it = |it: &&(Problem, usize)| {
            let between = it.0.span.range.start.min(range.start)..it.0.span.range.start.max(range.start);
            it.0.span.path == *path && text.get(between).is_some_and(|it| !it.contains('\n'))
        };
        before.like(&self.problem).filter(is_on_it).count()
    }

    fn health_before(&mut self, anchor: Anchor) -> Result<Health, Cancelled> {
        if !self.before.contains_key(&anchor) {
            self.draft.show(&Patch::default());
            let health = self.ask(|cx| anchor.item(cx).map(|item| Health::of(cx, item)))?;
            self.before.insert(anchor.clone(), health.unwrap_or_default());
        }
        Ok(self.before[&anchor].clone())
    }
}

/// `step` leads here from the text that the proposal was made for.
pub(super) fn prove(cx: &Analysis<'_>, proposal: &Proposal, step: &Patch) -> Result<(), Doubt> {
    let checked_in_full = |anchor: &Anchor| {
        let item = anchor.after(step).item(cx).ok_or("an item is not found again")?;
        match cx.engine(item).why_skipped(item) {
            Some(gap) => Err(format!("{} is not checked in full, because {}", prose::item(cx, item), gap.reason)),
            None => Ok(item),
        }
    };
    for (anchor, before) in &proposal.edited {
        proof::prove(before, &Program::of(cx, checked_in_full(anchor)?), &proposal.candidate.intent)?;
    }
    for (anchor, before) in &proposal.users {
        let item = checked_in_full(anchor)?;
        if *before != Callees::of(cx, item) {
            return Err(format!("a call in `{}` would reach another function", member_name(cx, item)));
        }
    }
    Ok(())
}

/// A function with a culprit that no fix removes must be rewritten by hand, so half a fix is of no sure use there.
fn culprit_left(cx: &Analysis<'_>, proposal: &Proposal, step: &Patch, outcome: &Outcome) -> Option<Doubt> {
    let Outcome::Lessens { rest, .. } = outcome else { return None };
    let edited = Vec::from_iter(proposal.edited.iter().map(|(anchor, _)| anchor.after(step).item(cx)));
    let mut guilty = rest.guilty_spans().filter_map(|span| cx.source.item_at(&span.path, span.range.start));
    let item = guilty.find(|&item| edited.contains(&Some(item)))?;
    Some(format!("another culprit is left in `{}`", member_name(cx, item)))
}
