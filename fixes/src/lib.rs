//! Edits that fix a problem, and rewrites of an opaque that has none.
//!
//! Each kind of fix in `kinds` proposes edits to syntax nodes, and proves nothing. The `trial` decides for all of them:
//! whether an edit is offered, and by the `proof` whether it is preferred or only a guess.

mod api;
mod candidate;
mod context;
mod draft;
mod kinds;
mod library;
mod patch;
mod proof;
mod repair;
mod syntax;
mod trial;

use std::ops::Range;
use std::path::Path;

use opaque_frontend::Focus;
use opaque_insight::{Cancelled, Fix, Problem, Workspace, navigate};

pub use self::api::{add_api_fixes, repair_api};
use self::context::Context;
use self::draft::Draft;
pub use self::repair::{AppliedFix, FixedFile, Repair, repair, repair_file};

/// How many problems may share a draft. Their proofs are in memory at once.
const TRIED_TOGETHER: usize = 1024;

/// Tries the fixes of each problem on a draft of the workspace, and gives it those that pass. That is slow, and may
/// drop much of what the workspace remembers.
pub fn add_fixes(workspace: &mut Workspace, problems: &mut [Problem]) -> Result<(), Cancelled> {
    let mut draft = Draft::new(workspace, None);
    problems.chunks_mut(TRIED_TOGETHER).try_for_each(|problems| trial::add_fixes(&mut draft, problems))
}

/// The rewrites on offer for the opaques that touch `range`. They fix no problem, so they get no trial.
pub fn rewrites(workspace: &mut Workspace, path: &Path, range: Range<usize>) -> Result<Vec<Fix>, Cancelled> {
    workspace.ask(Focus::File(path), |cx| {
        let context = Context::new(cx);
        let opaques = navigate::written_opaques(cx, path, range);
        let candidates = opaques.filter_map(|(opaque, _)| cx.guarded(|| kinds::rewrites(&context, opaque, path)));
        candidates.flatten().map(|it| Fix { title: it.title, edits: it.edits, is_preferred: false }).collect()
    })
}
