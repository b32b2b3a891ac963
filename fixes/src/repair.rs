//! The preferred fixes of many problems, as one change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use opaque_insight::{Cancelled, Edit, Lines, Problem, Scope, Span, Workspace};

use crate::draft::Draft;
use crate::patch::Patch;
use crate::trial::{self, Attempt};

/// How often the problems are listed. A fix can uncover one that a later pass finds.
const ROUNDS: usize = 16;

/// Places are those of the text before any fix.
#[derive(Clone, Debug, Default)]
pub struct Repair {
    pub fixes: Vec<AppliedFix>,
    pub files: Vec<FixedFile>,
    /// The code and place of each problem that there was, fixed or not.
    pub problems: Vec<(Option<String>, Span)>,
    patch: Patch,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AppliedFix {
    pub title: String,
    /// Where its first edit begins.
    pub place: Span,
    /// The items that it edits or may break.
    pub affected: Vec<Span>,
}

#[derive(Clone, Debug)]
pub struct FixedFile {
    pub path: PathBuf,
    /// The text that was analysed. The file may have been saved since.
    pub before: Arc<str>,
    pub after: String,
}

impl Repair {
    pub(crate) fn with_edits_of(mut self, draft: &mut Draft<'_>) -> Repair {
        self.patch = draft.settled.clone();
        for path in self.patch.files() {
            let before = draft.original(path);
            self.files.push(FixedFile { path: path.clone(), after: self.patch.applied(path, &before), before });
        }
        self
    }

    /// They do not overlap, and are in order of path and position.
    pub fn edits(&self) -> Vec<Edit> {
        self.patch.edits()
    }

    /// The line and column of a place in a fixed file.
    pub fn position(&self, place: &Span) -> (usize, usize) {
        let text = self.files.iter().find(|file| file.path == place.path).map(|file| file.before.clone());
        Lines::new(text.unwrap_or_default()).position(place.range.start)
    }

    /// Where a place in the fixed text was.
    pub fn before_fixing(&self, span: &Span) -> Span {
        self.patch.span_back(span)
    }
}

/// What applying the preferred fixes would change, until none is left, but for those that are `refused`. The workspace
/// stays as it is.
pub fn repair(workspace: &mut Workspace, refused: &[AppliedFix]) -> Result<Repair, Cancelled> {
    settle(Draft::new(workspace, None), refused, |workspace| workspace.problems(Scope::Target))
}

/// As [`repair`], with the fixes that change no other file than `path`. They are for its own problems, and for those of
/// `others` that have a guilty line in it.
pub fn repair_file(workspace: &mut Workspace, path: &Path, others: &[PathBuf]) -> Result<Repair, Cancelled> {
    settle(Draft::new(workspace, Some(path)), &[], |workspace| {
        let mut problems = workspace.problems(Scope::File(path))?;
        let (checked, ending) = workspace.check_in_targets(others);
        let is_blamed = |problem: &Problem| problem.guilty_spans().any(|span| span.path == path);
        problems.extend(checked.into_iter().flat_map(|file| file.problems).filter(is_blamed));
        ending.map(|()| problems)
    })
}

fn settle(
    mut draft: Draft<'_>,
    refused: &[AppliedFix],
    list: impl Fn(&mut Workspace) -> Result<Vec<Problem>, Cancelled>,
) -> Result<Repair, Cancelled> {
    let mut repair = Repair::default();
    let is_wanted = |draft: &Draft<'_>, attempt: &Attempt| {
        let fix = applied(draft, attempt);
        refused.iter().all(|it| (&it.title, &it.place) != (&fix.title, &fix.place))
    };
    for round in 0..ROUNDS {
        draft.show(&Patch::default());
        let (count, mut this_round) = (repair.fixes.len(), Patch::default());
        for mut problem in list(draft.workspace)? {
            repair.problems.extend((round == 0).then(|| (problem.code.clone(), problem.span.clone())));
            let Span { path, range } = &mut problem.span;
            *range = this_round.forward(path, range.start)..this_round.forward(path, range.end);
            let Some(attempt) = trial::preferred(&mut draft, &problem, is_wanted)? else { continue };
            let edits = attempt.patch.edits();
            let Some((settled, so_far)) = draft.settled.then(&edits).zip(this_round.then(&edits)) else { continue };
            repair.fixes.push(applied(&draft, &attempt));
            (draft.settled, this_round) = (settled, so_far);
        }
        if repair.fixes.len() == count {
            break;
        }
    }
    Ok(repair.with_edits_of(&mut draft))
}

fn applied(draft: &Draft<'_>, attempt: &Attempt) -> AppliedFix {
    let mut place = draft.settled.span_back(&attempt.patch.edits()[0].span);
    place.range.end = place.range.start;
    let affected = attempt.affected.iter().map(|item| draft.settled.span_back(item)).collect();
    AppliedFix { title: attempt.title(), place, affected }
}
