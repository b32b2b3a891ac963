//! The edits that keep a snapshot of an API true: `use<..>` on an opaque that has come to capture more.
//!
//! A bound changes nothing that a program does. It is offered if the change is gone, and no item that names the function
//! has a problem or is skipped.

use opaque_frontend::Focus;
use opaque_insight::captures::narrowing::Keep;
use opaque_insight::{Analysis, Api, Cancelled, Edit, Fix, Problem, Span, Workspace, dependents, navigate};

use crate::candidate::Candidate;
use crate::context::Context;
use crate::draft::Draft;
use crate::kinds;
use crate::patch::Patch;
use crate::repair::{AppliedFix, Repair};

/// `changes` are those that [`Workspace::compare_api`] finds against `before`.
pub fn add_api_fixes(workspace: &mut Workspace, before: &Api, changes: &mut [Problem]) -> Result<(), Cancelled> {
    let mut draft = Draft::new(workspace, None);
    for keep in [Keep::Named, Keep::Used] {
        draft.show(&Patch::default());
        let mut tried = Vec::new();
        for change in changes.iter_mut().filter(|it| is_new_capture(it) && it.fixes.is_empty()) {
            let candidate = draft.workspace.ask(Focus::Targets, |cx| narrowing(cx, &change.span, keep))?;
            tried.extend(candidate.filter(|it| it.edits.iter().all(|edit| draft.allows(edit))).map(|it| (change, it)));
        }
        let Some(patch) = joined(tried.iter().flat_map(|it| &it.1.edits)).filter(|_| !tried.is_empty()) else {
            continue;
        };
        draft.show(&patch);
        let Some(left) = draft.workspace.compare_api(before)? else { continue };
        for (change, Candidate { title, edits, .. }) in tried {
            let is_left = |it: &Problem| is_new_capture(it) && patch.span_back(&it.span) == change.span;
            let edited = patch.spans_of(&edits);
            if !left.changes.iter().any(is_left) && draft.workspace.ask(Focus::Targets, |cx| are_sound(cx, &edited))? {
                change.fixes.push(Fix { title, edits, is_preferred: true });
            }
        }
    }
    Ok(())
}

/// As [`crate::repair`], for the changes against `before`.
pub fn repair_api(workspace: &mut Workspace, before: &Api, refused: &[AppliedFix]) -> Result<Repair, Cancelled> {
    let mut changes = workspace.compare_api(before)?.map(|comparison| comparison.changes).unwrap_or_default();
    add_api_fixes(workspace, before, &mut changes)?;
    let (mut repair, mut edits) = (Repair::default(), Vec::new());
    for fix in changes.iter().flat_map(|change| &change.fixes) {
        let edited = Vec::from_iter(fix.edits.iter().map(|edit| edit.span.clone()));
        let affected = workspace.ask(Focus::Targets, |cx| {
            let items = dependents::of(cx, &edited).into_iter();
            items.filter_map(|it| Some(cx.source.item_range_with_attributes(it.item)?.into())).collect()
        })?;
        let applied = AppliedFix { title: fix.title.clone(), place: edited[0].clone(), affected };
        if !refused.contains(&applied) {
            repair.fixes.push(applied);
            edits.extend(&fix.edits);
        }
    }
    let Some(patch) = joined(edits) else { return Ok(Repair::default()) };
    let mut draft = Draft::new(workspace, None);
    draft.settled = patch;
    Ok(repair.with_edits_of(&mut draft))
}

fn is_new_capture(change: &Problem) -> bool {
    change.code.as_deref() == Some("api-new-capture")
}

fn narrowing(cx: &Analysis<'_>, at: &Span, keep: Keep) -> Option<Candidate> {
    let (opaque, _) = navigate::written_opaques(cx, &at.path, at.range.clone()).last()?;
    kinds::narrow_for_callers(&Context::new(cx), opaque, keep)
}

fn are_sound(cx: &Analysis<'_>, edited: &[Span]) -> bool {
    let is_sound = |item| cx.engine(item).problems(item).is_empty() && cx.engine(item).why_skipped(item).is_none();
    dependents::of(cx, edited).into_iter().all(|dependent| is_sound(dependent.item))
}

/// Two opaques that wrap a third both narrow that.
fn joined<'e>(edits: impl IntoIterator<Item = &'e Edit>) -> Option<Patch> {
    let mut edits = Vec::from_iter(edits.into_iter().cloned());
    edits.sort_by_cached_key(|edit| (edit.span.order(), edit.text.clone()));
    edits.dedup();
    Patch::default().then(&edits)
}
