//! Judges the candidates of many problems in one draft, since each draft costs as much as its files are long.
//!
//! A verdict stands if the candidate affects no item that another in the draft does, and needs no further step. Any other
//! is left to the problem's own trial.

use opaque_insight::{Cancelled, Edit, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::anchor::Anchor;
use super::health::{Surveyed, survey};
use super::judge::prove;
use super::proposal::Proposal;
use super::verdict::{Outcome, Verdict};
use super::{Case, Trial, focus};
use crate::draft::Draft;
use crate::patch::Patch;
use crate::proof::Doubt;

/// A case, one of its fixes, and one of that fix's alternatives.
#[derive(Clone, Copy)]
struct Entrant {
    case: usize,
    fix: usize,
    alternative: usize,
}

/// What a draft shows of one candidate.
struct Observed {
    /// The problem's own is the first.
    items: Vec<Surveyed>,
    doubt: Option<Doubt>,
}

pub(super) fn judge(draft: &mut Draft<'_>, cases: &mut [&mut Case]) -> Result<(), Cancelled> {
    let most_fixes = cases.iter().map(|case| case.proposed.len()).max().unwrap_or(0);
    for fix in 0..most_fixes {
        let mut open = Vec::from_iter((0..cases.len()).map(|case| Entrant { case, fix, alternative: 0 }));
        while open.len() > 1 {
            let mut edited = FxHashSet::default();
            open.retain(|entrant| {
                entrant.proposal(cases).is_some_and(|proposal| {
                    proposal.candidate.edits.iter().all(|edit| draft.allows(edit))
                        && proposal.edited.iter().all(|(anchor, _)| edited.insert(anchor.clone()))
                })
            });
            let verdicts = judge_in_one_draft(draft, cases, &open)?;
            let record = |(entrant, verdict): (Entrant, Option<Verdict>)| {
                let proposal = &mut cases[entrant.case].proposed[fix][entrant.alternative];
                let is_proved = |it: &Verdict| matches!(it, Verdict { outcome: Outcome::Passes, doubt: None, .. });
                let is_decided = verdict.as_ref().is_some_and(is_proved) && proposal.doubt().is_none();
                proposal.verdict = verdict;
                (!is_decided).then_some(Entrant { alternative: entrant.alternative + 1, ..entrant })
            };
            open = open.into_iter().zip(verdicts).filter_map(record).collect();
        }
    }
    Ok(())
}

/// No verdicts at all, if a draft would be of no use.
fn judge_in_one_draft(
    draft: &mut Draft<'_>,
    cases: &[&mut Case],
    entrants: &[Entrant],
) -> Result<Vec<Option<Verdict>>, Cancelled> {
    let entrants = Vec::from_iter(entrants.iter().filter_map(|it| Some((&*cases[it.case], it.proposal(cases)?))));
    let edits: Vec<Edit> = entrants.iter().flat_map(|(_, proposal)| proposal.candidate.edits.clone()).collect();
    let Some(patch) = Patch::default().then(&edits).filter(|_| entrants.len() > 1) else { return Ok(Vec::new()) };
    draft.show(&patch);
    let observed = entrants.iter().map(|&(case, proposal)| observe(draft, case, proposal, &patch));
    let Some(observed) = observed.collect::<Result<Option<Vec<_>>, _>>()? else { return Ok(Vec::new()) };

    let mut claims: FxHashMap<Anchor, usize> = FxHashMap::default();
    observed.iter().flat_map(|it| &it.items).for_each(|item| *claims.entry(item.anchor.clone()).or_default() += 1);
    let verdict = |((case, proposal), Observed { items, doubt }): ((&Case, &Proposal), Observed)| {
        if items.iter().any(|item| claims[&item.anchor] > 1) {
            return Ok(None);
        }
        let (mut trial, is_guess) = (Trial::new(draft, case, true), proposal.candidate.guess.is_some());
        let outcome = match trial.compare(&items[..1], &patch, is_guess)? {
            Outcome::Passes => trial.compare(&items, &patch, is_guess)?,
            in_own_item => in_own_item,
        };
        let affected = items.iter().map(|item| patch.span_back(&item.whole)).collect();
        Ok(matches!(outcome, Outcome::Passes | Outcome::Fails(_)).then_some(Verdict { outcome, affected, doubt }))
    };
    entrants.into_iter().zip(observed).map(verdict).collect()
}

/// `None` if it is not known what the candidate affects.
fn observe(
    draft: &mut Draft<'_>,
    case: &Case,
    proposal: &Proposal,
    patch: &Patch,
) -> Result<Option<Observed>, Cancelled> {
    let Span { path, range } = &case.problem.span;
    draft.workspace.ask(focus(path, case.is_outside_targets), |cx| {
        let own = cx.source.item_at(path, patch.forward(path, range.start))?;
        let items = survey(cx, own, &patch.spans_of(&proposal.candidate.edits))?;
        Some(Observed { items, doubt: prove(cx, proposal, patch).err() })
    })
}

impl Entrant {
    fn proposal<'c>(self, cases: &'c [&mut Case]) -> Option<&'c Proposal> {
        cases[self.case].proposed.get(self.fix)?.get(self.alternative)
    }
}
