//! Our answers beside those of the project's own rustc.

mod rustc;

use std::path::PathBuf;

use opaque_solver::{DefId, OpaqueOrigin};
use opaque_spelling::Agreement as Spelling;
use rustc_hash::{FxHashMap, FxHashSet};

use self::rustc::{Failure, Message, Report, Rustc};
use crate::analysis::Analysis;
use crate::session::Session;
use crate::{
    Agreement, Cancelled, ComparedOpaque, ComparedVerdict, Notice, OnProgress, Rejection, Scope, Severity, Solver,
    Span, Verification,
};

pub(crate) fn verify(
    session: &mut Session,
    scope: Scope<'_>,
    progress: &OnProgress,
) -> Result<Result<Verification, Notice>, Cancelled> {
    let report = match ask_rustc(session, scope, progress) {
        Ok(report) => report,
        Err(Failure::Cancelled) => return Err(Cancelled),
        Err(Failure::Refused(notice)) => return Ok(Err(Notice { severity: Severity::Error, ..notice.into() })),
    };
    let (focus, files) = session.files_of(scope)?;
    let (opaques, verdicts) = session.ask(focus, |cx| {
        let verdicts = report.errors.iter().map(|(solver, errors)| cx.compare_verdicts(&files, *solver, errors));
        (cx.compare_opaques(&files, &report.hidden_types), verdicts.collect())
    })?;
    Ok(Ok(Verification { rustc: report.version, opaques, verdicts }))
}

fn ask_rustc(session: &mut Session, scope: Scope<'_>, progress: &OnProgress) -> Result<Report, Failure> {
    let file = if let Scope::File(path) = scope { Some(path) } else { None };
    let invocations = session.project.invocations(file)?.map_err(Failure::Refused)?;
    Rustc { project: &session.project, invocations, progress }.report(&session.solvers(), session.solver())
}

impl Analysis<'_> {
    fn compare_opaques(&self, files: &[PathBuf], dumped: &[Message]) -> Vec<ComparedOpaque> {
        let key = |message: &Message| {
            let span = message.span.as_ref().filter(|_| !message.is_in_macro)?;
            if !message.text.starts_with("{async fn body") {
                return Some(span.order());
            }
            // rustc puts the future of an `async fn` somewhere in its signature, and we put it on the keyword.
            let opaques = self.program.declared_opaques(self.source.item_at(&span.path, span.range.start)?);
            Some(self.item_span(*opaques.first()?)?.order())
        };
        let theirs: FxHashMap<_, &str> = dumped.iter().filter_map(|it| Some((key(it)?, it.text.as_str()))).collect();
        let compare = |opaque: DefId| {
            let owner = self.owner_link(opaque).filter(|_| !self.is_left_to_impls(opaque))?;
            let rustc = theirs.get(&owner.span.order()).copied();
            let (ours, agreement) =
                self.guarded(|| self.compare_hidden(opaque, rustc)).unwrap_or((None, Agreement::Unknown));
            Some(ComparedOpaque {
                span: owner.span,
                owner: owner.name,
                ours,
                rustc: rustc.map(str::to_owned),
                agreement,
            })
        };
        let mut compared: Vec<_> =
            files.iter().flat_map(|file| self.opaques_of_file(file)).filter_map(compare).collect();
        compared.sort_by_cached_key(|opaque| opaque.span.order());
        compared
    }

    fn compare_hidden(&self, opaque: DefId, rustc: Option<&str>) -> (Option<String>, Agreement) {
        let Some(hidden) = self.known_hidden(self.declaration(opaque)) else { return (None, Agreement::Unknown) };
        let agreement = rustc.map_or(Agreement::Unknown, |rustc| {
            let spelling = |layers| self.exact(self.unveil(hidden, self.owner(opaque), self.solver, layers));
            let is_same = |layers| Spelling::of(rustc, Some(&spelling(layers))) == Spelling::Exact;
            let is_its_own_body = self.origin(opaque) == OpaqueOrigin::AsyncFn;
            if is_its_own_body || is_same(0) || is_same(1) { Agreement::Same } else { Agreement::Different }
        });
        (Some(self.exact(hidden)), agreement)
    }

    fn compare_verdicts(&self, files: &[PathBuf], solver: Solver, errors: &[Message]) -> ComparedVerdict {
        let rejections_of = |item: DefId| {
            let problems = self.engine_of(solver, item).problems(item);
            let rejection = |problem| {
                let wording = self.wording(problem, item, solver);
                Rejection {
                    code: wording.code.map(str::to_owned),
                    message: wording.message(),
                    span: self.problem_span(problem),
                }
            };
            problems.iter().map(rejection).collect::<Vec<_>>()
        };
        let items = files.iter().flat_map(|file| self.source.items_of_file(file));
        let ours: Vec<Rejection> = items.filter_map(|item| self.guarded(|| rejections_of(item))).flatten().collect();
        let in_scope: FxHashSet<&PathBuf> = files.iter().collect();
        let is_in_scope = |error: &&Message| error.span.as_ref().is_none_or(|span| in_scope.contains(&span.path));
        let theirs: Vec<&Message> = errors.iter().filter(is_in_scope).collect();
        let is_missed = |error: &&Message| {
            error.is_about_opaques && error.span.as_ref().is_some_and(|at| self.vouches_for(solver, at))
        };
        let agreement = match (ours.is_empty(), theirs.is_empty()) {
            // An error elsewhere may have stopped rustc before it got here.
            (_, true) if !errors.is_empty() => Agreement::Unknown,
            (true, true) | (false, false) => Agreement::Same,
            (false, true) => Agreement::Different,
            (true, false) if theirs.iter().any(is_missed) => Agreement::Different,
            (true, false) => Agreement::Unknown,
        };
        let as_rejection =
            |it: &Message| Rejection { code: it.code.clone(), message: it.text.clone(), span: it.span.clone() };
        ComparedVerdict { solver, ours, rustc: theirs.into_iter().map(as_rejection).collect(), agreement }
    }

    /// Whether our silence about a place is a claim that the code there is right.
    fn vouches_for(&self, solver: Solver, place: &Span) -> bool {
        let item = self.source.item_at(&place.path, place.range.start);
        item.and_then(|item| self.guarded(|| self.is_checked_in_full(solver, item))).unwrap_or(false)
    }
}
