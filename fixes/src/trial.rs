//! Tries fixes on a draft of the workspace.
//!
//! A fix passes if its problem is gone, or has one culprit fewer, and no item that it may affect has a new problem or
//! is less well understood. Where it leaves part of the problem, or causes another, the fixes of that are tried on top
//! of it. It is preferred if each of those steps is proved, and is otherwise a guess that says why.

mod anchor;
mod health;
mod judge;
mod proposal;
mod together;
mod verdict;

use std::path::{Path, PathBuf};

use opaque_frontend::Focus;
use opaque_insight::prose::join;
use opaque_insight::{Cancelled, Fix, Problem, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use self::anchor::Anchor;
use self::health::Health;
use self::proposal::{Proposal, Proposals, proposals};
use self::verdict::{Outcome, Verdict};
use crate::draft::Draft;
use crate::patch::Patch;
use crate::proof::Doubt;

/// How many drafts are analysed for one fix.
const DRAFTS: usize = 64;
/// How many candidates one fix is made of.
const STEPS: usize = 12;

/// A problem, and what is proposed for it.
struct Case {
    problem: Problem,
    /// It is not seen from the selected targets, but from its own file: it is in a test, or in no package.
    is_outside_targets: bool,
    proposed: Proposals,
}

/// A problem under trial. Places are those of the settled text.
struct Trial<'t, 'w> {
    draft: &'t mut Draft<'w>,
    problem: Problem,
    is_outside_targets: bool,
    wants_guesses: bool,
    /// Each item as it was.
    before: FxHashMap<Anchor, Health>,
    drafts_left: usize,
    tried: Vec<Patch>,
}

/// Candidates, one on top of the other.
#[derive(Clone, Default)]
pub(crate) struct Attempt {
    pub patch: Patch,
    titles: Vec<String>,
    doubt: Option<Doubt>,
    /// The items that it edits or may break.
    pub affected: Vec<Span>,
    /// The problem is left with its other culprits.
    is_partial: bool,
}

/// Gives each problem the fixes that pass their trials, the preferred one first.
pub(crate) fn add_fixes(draft: &mut Draft<'_>, problems: &mut [Problem]) -> Result<(), Cancelled> {
    let mut cases = problems.iter().map(|problem| Case::open(draft, problem)).collect::<Result<Vec<_>, _>>()?;
    together::judge(draft, &mut Vec::from_iter(cases.iter_mut().flatten()))?;
    for (problem, case) in problems.iter_mut().zip(cases) {
        problem.fixes = case.map(|case| fixes(draft, case)).transpose()?.unwrap_or_default();
    }
    Ok(())
}

fn fixes(draft: &mut Draft<'_>, case: Case) -> Result<Vec<Fix>, Cancelled> {
    let mut trial = Trial::new(draft, &case, true);
    let mut passed: Vec<Attempt> = Vec::new();
    for alternatives in case.proposed {
        let found = trial.try_one_fix(alternatives)?;
        passed.extend(found.filter(|new| passed.iter().all(|known| !trial.have_same_result(known, new))));
    }
    passed.sort_by_key(Attempt::rank);
    let fix = |(nth, it): (usize, &Attempt)| Fix {
        title: it.title(),
        edits: it.patch.edits(),
        is_preferred: nth == 0 && it.doubt.is_none(),
    };
    Ok(passed.iter().enumerate().map(fix).collect())
}

/// The first fix that is proved and `is_wanted`.
pub(crate) fn preferred(
    draft: &mut Draft<'_>,
    problem: &Problem,
    is_wanted: impl Fn(&Draft<'_>, &Attempt) -> bool,
) -> Result<Option<Attempt>, Cancelled> {
    let Some(case) = Case::open(draft, problem)? else { return Ok(None) };
    let (mut trial, mut partial) = (Trial::new(draft, &case, false), None);
    for alternatives in case.proposed {
        match trial.try_one_fix(alternatives)?.filter(|it| is_wanted(trial.draft, it)) {
            Some(whole) if !whole.is_partial => return Ok(Some(whole)),
            found => partial = partial.or(found),
        }
    }
    Ok(partial)
}

impl Case {
    /// `None` if the problem is there no more.
    fn open(draft: &mut Draft<'_>, problem: &Problem) -> Result<Option<Case>, Cancelled> {
        draft.show(&Patch::default());
        for is_outside_targets in [false, true] {
            let focus = focus(&problem.span.path, is_outside_targets);
            if let Some((problem, proposed)) = draft.workspace.ask(focus, |cx| proposals(cx, problem))? {
                return Ok(Some(Case { problem, is_outside_targets, proposed }));
            }
        }
        Ok(None)
    }
}

impl<'t, 'w> Trial<'t, 'w> {
    fn new(draft: &'t mut Draft<'w>, case: &Case, wants_guesses: bool) -> Self {
        let (problem, is_outside_targets) = (case.problem.clone(), case.is_outside_targets);
        let (before, tried) = Default::default();
        Trial { draft, problem, is_outside_targets, wants_guesses, before, drafts_left: DRAFTS, tried }
    }

    fn try_one_fix(&mut self, alternatives: Vec<Proposal>) -> Result<Option<Attempt>, Cancelled> {
        (self.drafts_left, self.tried) = (DRAFTS, Vec::new());
        self.search(&Attempt::default(), &account_of(&self.problem), alternatives)
    }

    /// Tries each proposal on top of `base`. One that is enough by itself beats one that needs more.
    fn search(&mut self, base: &Attempt, account: &str, proposed: Vec<Proposal>) -> Result<Option<Attempt>, Cancelled> {
        let (mut best, mut unfinished): (Option<Attempt>, _) = (None, Vec::new());
        for mut proposal in proposed {
            let verdict = proposal.verdict.take();
            let candidate = &proposal.candidate;
            let is_needless = candidate.is_last_resort && (best.is_some() || !unfinished.is_empty());
            let is_wanted = !is_needless && (self.wants_guesses || proposal.doubt().is_none());
            let is_new = |patch: &Patch| is_wanted && !self.tried.contains(patch);
            let Some(patch) = base.patch.then(&candidate.edits).filter(is_new) else { continue };
            if !candidate.edits.iter().all(|edit| self.draft.allows(edit)) {
                continue;
            }
            let Some(left) = self.drafts_left.checked_sub(1) else { break };
            self.drafts_left = left;
            self.tried.push(patch.clone());
            let titles = [&base.titles[..], std::slice::from_ref(&candidate.title)].concat();
            let mut attempt = Attempt { patch, titles, doubt: base.doubt.clone().or(proposal.doubt()), ..base.clone() };
            let Verdict { outcome, affected, doubt } =
                verdict.map_or_else(|| self.judge(&attempt.patch, &proposal), Ok)?;
            (attempt.affected, attempt.doubt) = (affected, attempt.doubt.or(doubt));
            let can_go_on = |rest: &Problem| {
                candidate.guess.is_none() && attempt.titles.len() < STEPS && account_of(rest) != account
            };
            match outcome {
                _ if !self.wants_guesses && attempt.doubt.is_some() => {}
                Outcome::Passes if attempt.doubt.is_none() => return Ok(Some(attempt)),
                Outcome::Passes => best = better(best, Some(attempt)),
                Outcome::Lessens { rest, doubt } if can_go_on(&rest) => {
                    let partial =
                        Attempt { doubt: attempt.doubt.clone().or(doubt), is_partial: true, ..attempt.clone() };
                    best = better(best, Some(partial).filter(|it| self.wants_guesses || it.doubt.is_none()));
                    unfinished.push((attempt, rest));
                }
                Outcome::Leaves(rest) if can_go_on(&rest) => unfinished.push((attempt, rest)),
                Outcome::Leaves(rest) | Outcome::Lessens { rest, .. } => {
                    tracing::debug!("no fix: {}: it leaves {}", attempt.title(), rest.message);
                }
                Outcome::Fails(why) => tracing::debug!("no fix: {}: {why}", attempt.title()),
            }
        }
        for (attempt, rest) in unfinished {
            if best.as_ref().is_some_and(|best| best.rank() <= attempt.rank()) {
                continue;
            }
            self.draft.show(&attempt.patch);
            let found = self.ask(|cx| proposals(cx, &rest))?;
            let next = found.into_iter().flat_map(|(_, proposed)| proposed).flatten();
            let next = next.filter(|proposal| proposal.candidate.guess.is_none()).collect();
            best = better(best, self.search(&attempt, &account_of(&rest), next)?);
        }
        Ok(best)
    }

    fn ask<T: Default>(&mut self, question: impl FnOnce(&opaque_insight::Analysis<'_>) -> T) -> Result<T, Cancelled> {
        self.draft.workspace.ask(focus(&self.problem.span.path, self.is_outside_targets), question)
    }

    /// Two orders of the same steps may cut their edits differently.
    fn have_same_result(&mut self, one: &Attempt, other: &Attempt) -> bool {
        let is_same = |path: &PathBuf| {
            let text = self.draft.settled_text(path);
            one.patch.applied(path, &text) == other.patch.applied(path, &text)
        };
        one.patch.files().chain(other.patch.files()).all(is_same)
    }
}

impl Attempt {
    pub fn title(&self) -> String {
        const TOLD: usize = 3;
        let mut seen = FxHashSet::default();
        let mut titles: Vec<String> = self.titles.iter().filter(|it| seen.insert(*it)).cloned().collect();
        if titles.len() > TOLD {
            let more = titles.split_off(TOLD - 1).len();
            titles.push(format!("make {more} more edits"));
        }
        join(titles) + &self.doubt.as_ref().map(|doubt| format!(" (a guess: {doubt})")).unwrap_or_default()
    }

    /// Less is better.
    fn rank(&self) -> (bool, bool) {
        (self.doubt.is_some(), self.is_partial)
    }
}

/// Of two that are as good, the first.
fn better(first: Option<Attempt>, second: Option<Attempt>) -> Option<Attempt> {
    first.into_iter().chain(second).min_by_key(Attempt::rank)
}

fn focus(path: &Path, is_outside_targets: bool) -> Focus<'_> {
    if is_outside_targets { Focus::File(path) } else { Focus::Targets }
}

fn are_alike(one: &Problem, other: &Problem) -> bool {
    (&one.code, one.severity) == (&other.code, other.severity)
}

/// All that is said of a problem. A candidate that leaves this as it was has achieved nothing.
fn account_of(problem: &Problem) -> String {
    problem.notes.iter().fold(problem.message.clone(), |account, note| account + &note.text)
}
