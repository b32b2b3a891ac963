//! Whether our hidden types and errors agree with rustc's.

use std::path::{Path, PathBuf};

use opaque_solver::{DefId, OpaqueOrigin};
use opaque_spelling::Agreement as Spelling;
use rustc_hash::{FxHashMap, FxHashSet};

use super::output::Message;
use crate::analysis::Analysis;
use crate::items::{is_left_to_impls, opaques_of_file};
use crate::problems::wording;
use crate::{
    Agreement, ComparedOpaque, ComparedVerdict, Rejection, Solver, Span, coverage, hidden, print, prose, spans,
};

pub(super) fn opaques(cx: &Analysis<'_>, files: &[PathBuf], dumped: &[Message]) -> Vec<ComparedOpaque> {
    let key = |message: &Message| {
        let span = message.span.as_ref().filter(|_| !message.is_in_macro)?;
        if !message.text.starts_with("{async fn body") {
            return Some(span.order());
        }
        // rustc puts the future of an `async fn` somewhere in its signature, and we put it on the keyword.
        let opaques = cx.program.declared_opaques(cx.source.item_at(&span.path, span.range.start)?);
        Some(cx.item_span(*opaques.first()?)?.order())
    };
    let theirs: FxHashMap<_, &str> = dumped.iter().filter_map(|it| Some((key(it)?, it.text.as_str()))).collect();
    let compare = |opaque: DefId| {
        let owner = prose::owner_link(cx, opaque).filter(|_| !is_left_to_impls(cx, opaque))?;
        let rustc = theirs.get(&owner.span.order()).copied();
        let (ours, agreement) = cx.guarded(|| hidden_type(cx, opaque, rustc)).unwrap_or((None, Agreement::Unknown));
        Some(ComparedOpaque { span: owner.span, owner: owner.name, ours, rustc: rustc.map(str::to_owned), agreement })
    };
    let mut compared: Vec<_> = files.iter().flat_map(|file| opaques_of_file(cx, file)).filter_map(compare).collect();
    compared.sort_by_cached_key(|opaque| opaque.span.order());
    compared
}

fn hidden_type(cx: &Analysis<'_>, opaque: DefId, rustc: Option<&str>) -> (Option<String>, Agreement) {
    let Some(hidden) = hidden::known(cx, opaque) else { return (None, Agreement::Unknown) };
    let agreement = rustc.map_or(Agreement::Unknown, |rustc| {
        let spelling = |layers| print::exact(cx, hidden::unveil(cx, hidden, cx.owner(opaque), cx.solver, layers));
        let is_same = |layers| Spelling::of(rustc, Some(&spelling(layers))) == Spelling::Exact;
        let is_its_own_body = cx.origin(opaque) == OpaqueOrigin::AsyncFn;
        match is_its_own_body || is_same(0) || is_same(1) {
            true => Agreement::Same,
            false if print::is_too_large_to_spell(cx, hidden) => Agreement::Unknown,
            false => Agreement::Different,
        }
    });
    (Some(print::exact(cx, hidden)), agreement)
}

pub(super) fn rejections(cx: &Analysis<'_>, file: &Path, solver: Solver) -> Vec<Rejection> {
    let rejections_of = |item: DefId| {
        let problems = cx.engine_of(solver, item).problems(item);
        let rejection = |problem| {
            let wording = wording::of(cx, problem, item, solver);
            Rejection {
                code: wording.code.map(str::to_owned),
                message: wording.message(),
                label: None,
                span: spans::of_problem(cx, problem),
            }
        };
        problems.iter().map(rejection).collect::<Vec<_>>()
    };
    let items = cx.source.items_of_file(file).into_iter();
    items.filter_map(|item| cx.guarded(|| rejections_of(item))).flatten().collect()
}

pub(super) fn verdicts(
    cx: &Analysis<'_>,
    files: &[PathBuf],
    solver: Solver,
    ours: Vec<Rejection>,
    errors: &[Message],
) -> ComparedVerdict {
    let in_scope: FxHashSet<&PathBuf> = files.iter().collect();
    let is_in_scope = |error: &&Message| error.span.as_ref().is_none_or(|span| in_scope.contains(&span.path));
    let theirs: Vec<&Message> = errors.iter().filter(is_in_scope).collect();
    let is_missed =
        |error: &&Message| error.is_about_opaques && error.span.as_ref().is_some_and(|at| vouches_for(cx, solver, at));
    let agreement = match (ours.is_empty(), theirs.is_empty()) {
        // An error elsewhere may have stopped rustc before it got here.
        (_, true) if !errors.is_empty() => Agreement::Unknown,
        (true, true) | (false, false) => Agreement::Same,
        (false, true) => Agreement::Different,
        (true, false) if theirs.iter().any(is_missed) => Agreement::Different,
        (true, false) => Agreement::Unknown,
    };
    let elsewhere = errors.iter().filter(|error| !is_in_scope(error));
    ComparedVerdict {
        solver,
        ours,
        rustc: theirs.into_iter().chain(elsewhere).map(Rejection::from).collect(),
        agreement,
    }
}

/// Whether our silence about a place is a claim that the code there is right.
fn vouches_for(cx: &Analysis<'_>, solver: Solver, place: &Span) -> bool {
    let item = cx.source.item_at(&place.path, place.range.start);
    item.and_then(|item| cx.guarded(|| coverage::is_checked_in_full(cx, solver, item))).unwrap_or(false)
}

impl From<&Message> for Rejection {
    fn from(it: &Message) -> Rejection {
        Rejection { code: it.code.clone(), message: it.text.clone(), label: it.label.clone(), span: it.span.clone() }
    }
}
