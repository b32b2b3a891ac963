//! Our answers beside those of the project's own rustc.

mod output;
mod rustc;

use std::path::{Path, PathBuf};

use opaque_frontend::Focus;
use opaque_project::{Kind, LoadNotice, MemberTarget};
use opaque_solver::{DefId, OpaqueOrigin};
use opaque_spelling::Agreement as Spelling;
use rustc_hash::{FxHashMap, FxHashSet};

use self::output::Message;
use self::rustc::{Failure, Report, Rustc};
use crate::analysis::Analysis;
use crate::session::Session;
use crate::{
    Agreement, Cancelled, ComparedOpaque, ComparedVerdict, Compilation, Notice, OnProgress, Rejection, Scope, Severity,
    Solver, Span, Verification,
};

pub(crate) fn verify(
    session: &mut Session,
    scope: Scope<'_>,
    progress: &OnProgress,
) -> Result<Result<Verification, Notice>, Cancelled> {
    told(compare(session, scope, progress))
}

/// With the project's own flags and lints, and no others.
pub(crate) fn compile(session: &mut Session, progress: &OnProgress) -> Result<Result<Compilation, Notice>, Cancelled> {
    let roots = session.ask(Focus::Targets, |cx| cx.selected_roots())?;
    let invocations = session.project.invocations(None)?.map_err(Failure::Refused);
    told(invocations.and_then(|invocations| {
        let (rustc, mut errors, mut reached) =
            (Rustc { project: &session.project, invocations, progress }, Vec::new(), Vec::new());
        for invocation in &rustc.invocations {
            let output = rustc.run(invocation, &[])?;
            errors.extend(output.errors.iter().map(Rejection::from));
            reached.extend(output.crates);
        }
        Ok(Compilation { errors, is_complete: roots.len() == 1 || roots.iter().all(|root| reached.contains(root)) })
    }))
}

fn told<T>(answer: Result<T, Failure>) -> Result<Result<T, Notice>, Cancelled> {
    match answer {
        Ok(answer) => Ok(Ok(answer)),
        Err(Failure::Cancelled) => Err(Cancelled),
        Err(Failure::Refused(notice)) => Ok(Err(Notice { severity: Severity::Error, ..notice.into() })),
    }
}

fn compare(session: &mut Session, scope: Scope<'_>, progress: &OnProgress) -> Result<Verification, Failure> {
    let (focus, files) = session.files_of(scope)?;
    let (report, asked) = ask_rustc(session, focus, &files, progress)?;
    let panicked = || Failure::Refused(LoadNotice::error("the comparison panicked", "please report this"));
    let mut verdicts = Vec::new();
    for (solver, errors) in &report.errors {
        let mut ours: Vec<Rejection> = Vec::new();
        for file in &files {
            let by_crate = session.ask_in_each_crate(focus, file, |cx| cx.rejections(file, *solver))?;
            for rejection in by_crate.into_iter().flat_map(|(_, rejections)| rejections) {
                ours.extend((!ours.contains(&rejection)).then_some(rejection));
            }
        }
        let verdict = session.ask(focus, |cx| Some(cx.compare_verdicts(&files, *solver, ours, errors)))?;
        verdicts.push(verdict.ok_or_else(panicked)?);
    }
    let opaques = session.ask(focus, |cx| cx.compare_opaques(&files, &report.hidden_types))?;
    let (reached, unreached) = reached_and_not(&session.project.workspace_targets(), &asked, &report.reached);
    Ok(Verification { rustc: report.version, reached, unreached, opaques, verdicts })
}

/// With the roots of the crates that it is asked about: those in focus, and all others that include a lone file.
fn ask_rustc(
    session: &mut Session,
    focus: Focus<'_>,
    files: &[PathBuf],
    progress: &OnProgress,
) -> Result<(Report, Vec<PathBuf>), Failure> {
    let file = if let Focus::File(path) = focus { Some(path) } else { None };
    let mut invocations = session.project.invocations(file)?.map_err(Failure::Refused)?;
    let mut asked = session.ask(focus, |cx| cx.selected_roots())?;
    if let [file] = files {
        session.find_includers(file)?;
        for (includer, ()) in session.ask_in_each_crate(focus, file, |_| ())? {
            if includer.root.is_file() && !asked.contains(&includer.root) {
                invocations.extend(session.project.invocations(Some(&includer.root))?.map_err(Failure::Refused)?);
                asked.push(includer.root);
            }
        }
    }
    let rustc = Rustc { project: &session.project, invocations, progress };
    Ok((rustc.report(&session.solvers(), session.solver())?, asked))
}

/// The names of the crates that were asked about, and of the libraries and binaries that use them: an opaque's error
/// often stands where it is used.
fn reached_and_not(targets: &[MemberTarget], asked: &[PathBuf], reached: &[PathBuf]) -> (Vec<String>, Vec<String>) {
    let mut concerned = Vec::from_iter(targets.iter().filter(|target| asked.contains(&target.root)));
    for next in 0.. {
        let Some(&library) = concerned.get(next) else { break };
        let users = targets.iter().filter(|it| it.kind <= Kind::Bin && it.libraries.contains(&library.root));
        concerned.extend(Vec::from_iter(users.filter(|user| concerned.iter().all(|known| known.root != user.root))));
    }
    let names = |is_reached: bool| {
        let targets = concerned.iter().filter(|target| reached.contains(&target.root) == is_reached);
        let name = |MemberTarget { name, kind, .. }: &MemberTarget| match kind {
            Kind::Lib | Kind::ProcMacro | Kind::BuildScript => name.clone(),
            Kind::Bin => format!("{name} (bin)"),
            Kind::Example => format!("{name} (example)"),
            Kind::Test => format!("{name} (test)"),
            Kind::Bench => format!("{name} (bench)"),
        };
        Vec::from_iter(targets.map(|target| name(target)))
    };
    (names(true), names(false))
}

impl Analysis<'_> {
    fn selected_roots(&self) -> Vec<PathBuf> {
        self.source.selected_crates().into_iter().filter_map(|it| self.source.crate_info(it).root_file).collect()
    }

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
            match is_its_own_body || is_same(0) || is_same(1) {
                true => Agreement::Same,
                false if self.is_too_large_to_spell(hidden) => Agreement::Unknown,
                false => Agreement::Different,
            }
        });
        (Some(self.exact(hidden)), agreement)
    }

    fn rejections(&self, file: &Path, solver: Solver) -> Vec<Rejection> {
        let rejections_of = |item: DefId| {
            let problems = self.engine_of(solver, item).problems(item);
            let rejection = |problem| {
                let wording = self.wording(problem, item, solver);
                Rejection {
                    code: wording.code.map(str::to_owned),
                    message: wording.message(),
                    label: None,
                    span: self.problem_span(problem),
                }
            };
            problems.iter().map(rejection).collect::<Vec<_>>()
        };
        let items = self.source.items_of_file(file).into_iter();
        items.filter_map(|item| self.guarded(|| rejections_of(item))).flatten().collect()
    }

    fn compare_verdicts(
        &self,
        files: &[PathBuf],
        solver: Solver,
        ours: Vec<Rejection>,
        errors: &[Message],
    ) -> ComparedVerdict {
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
        let elsewhere = errors.iter().filter(|error| !is_in_scope(error));
        ComparedVerdict {
            solver,
            ours,
            rustc: theirs.into_iter().chain(elsewhere).map(Rejection::from).collect(),
            agreement,
        }
    }

    /// Whether our silence about a place is a claim that the code there is right.
    fn vouches_for(&self, solver: Solver, place: &Span) -> bool {
        let item = self.source.item_at(&place.path, place.range.start);
        item.and_then(|item| self.guarded(|| self.is_checked_in_full(solver, item))).unwrap_or(false)
    }
}

impl From<&Message> for Rejection {
    fn from(it: &Message) -> Rejection {
        Rejection { code: it.code.clone(), message: it.text.clone(), label: it.label.clone(), span: it.span.clone() }
    }
}
