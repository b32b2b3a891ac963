//! The `check` command.

use clap::Args;
use opaque_insight::{Problem, Scope, Severity};

use super::arguments::Target;
use super::outcome::{Exit, Failure, show_notices};
use super::run::Run;
use super::{fix, human};
use crate::report;

#[derive(Args)]
pub struct CheckFlags {
    /// Make an error of each problem with an opaque that only the next solver has, and of each hidden type it changes
    #[arg(long, conflicts_with = "solver")]
    deny_next: bool,
    /// Fail also if a body was skipped, or a build script or macro failed
    #[arg(long)]
    strict: bool,
    /// Make an error of a future that is larger than this
    #[arg(long, value_name = "BYTES", value_parser = clap::value_parser!(u64).range(1..))]
    max_future_size: Option<u64>,
    /// Apply the preferred fixes until none is left, then report what remains
    #[arg(long)]
    fix: bool,
    /// Fix even if there are uncommitted changes
    #[arg(long, requires = "fix")]
    allow_dirty: bool,
}

pub(super) fn check(target: &Target, flags: &CheckFlags) -> Result<Exit, Failure> {
    let path = target.locate()?;
    if flags.fix && !flags.allow_dirty {
        fix::refuse_uncommitted_changes(&path)?;
    }
    let mut options = target.common.options();
    if let Some(bytes) = flags.max_future_size {
        (options.max_future_size, options.denies_large_futures) = (bytes, true);
    }
    let mut run = Run::open(&path, &target.common, options)?;
    if flags.fix {
        fix::apply_preferred_fixes(&mut run, flags.allow_dirty, opaque_fixes::repair)?;
    }
    let ((mut problems, coverage), mut notices) =
        run.ask_quietly("checking", |workspace| workspace.check(Scope::Target))?;
    run.ask_quietly("trying fixes", |workspace| opaque_fixes::add_fixes(workspace, &mut problems))?;
    // A refused file is a problem too, and is reported once.
    notices.retain(|notice| problems.iter().all(|problem| problem.message != notice.message));
    show_notices(&notices);
    for denied in problems.iter_mut().filter(|problem| flags.deny_next && problem.breaks_under_next) {
        denied.severity = Severity::Error;
    }
    let skipped = coverage.skipped.iter().filter(|_| flags.strict).filter_map(Problem::of_skipped_body);
    let listed: Vec<Problem> = problems.iter().cloned().chain(skipped).collect();
    run.print_problems(
        &listed,
        |locator| human::problems(&problems, &coverage, flags.strict, locator),
        |locator| report::json::problems(&problems, &coverage, locator),
    )?;
    let is_partial = !coverage.skipped.is_empty() || notices.iter().any(|it| it.severity >= Severity::Warning);
    Ok(Exit::errors_if(problems.iter().any(|it| it.severity == Severity::Error) || (flags.strict && is_partial)))
}
