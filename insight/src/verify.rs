//! Our answers beside those of the project's own rustc.

mod comparison;
mod output;
pub(crate) mod rustc;

use std::path::PathBuf;

use opaque_frontend::Focus;
use opaque_project::{Kind, LoadNotice, MemberTarget};

use self::rustc::{Failure, Report, Rustc};
use crate::analysis::{Analysis, active_solver, solvers_to_run};
use crate::session::Session;
use crate::session::files::Scope;
use crate::{Compilation, OnProgress, Rejection, Verification};

/// With the project's own flags and lints, and no others.
pub(crate) fn compile(session: &mut Session, progress: &OnProgress) -> Result<Compilation, Failure> {
    let roots = session.ask(Focus::Targets, selected_roots)?;
    let invocations = session.project.invocations(None)?.map_err(Failure::Refused)?;
    let rustc = Rustc { project: &session.project, invocations, progress };
    let (mut errors, mut reached) = (Vec::new(), Vec::new());
    for invocation in &rustc.invocations {
        let output = rustc.run(invocation, &[])?;
        errors.extend(output.errors.iter().map(Rejection::from));
        reached.extend(output.crates);
    }
    Ok(Compilation { errors, is_complete: roots.len() == 1 || roots.iter().all(|root| reached.contains(root)) })
}

pub(crate) fn compare(session: &mut Session, scope: Scope<'_>, progress: &OnProgress) -> Result<Verification, Failure> {
    let (focus, files) = session.files_of(scope)?;
    let (report, asked) = ask_rustc(session, focus, &files, progress)?;
    let panicked = || Failure::Refused(LoadNotice::error("the comparison panicked", "please report this"));
    let mut verdicts = Vec::new();
    for (solver, errors) in &report.errors {
        let mut ours: Vec<Rejection> = Vec::new();
        for file in &files {
            let by_crate = session.ask_in_each_crate(focus, file, |cx| comparison::rejections(cx, file, *solver))?;
            for rejection in by_crate.into_iter().flat_map(|(_, rejections)| rejections) {
                ours.extend((!ours.contains(&rejection)).then_some(rejection));
            }
        }
        let verdict = session.ask(focus, |cx| Some(comparison::verdicts(cx, &files, *solver, ours, errors)))?;
        verdicts.push(verdict.ok_or_else(panicked)?);
    }
    let opaques = session.ask(focus, |cx| comparison::opaques(cx, &files, &report.hidden_types))?;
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
    let mut asked = session.ask(focus, selected_roots)?;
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
    let Session { options, project, .. } = &*session;
    Ok((rustc.report(&solvers_to_run(options, project), active_solver(options, project))?, asked))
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

fn selected_roots(cx: &Analysis<'_>) -> Vec<PathBuf> {
    cx.source.selected_crates().into_iter().filter_map(|it| cx.source.crate_info(it).root_file).collect()
}
