//! The `check` command.

use clap::Args;
use opaque_insight::lints::{Level, NEXT_SOLVER};
use opaque_insight::size::budget::LARGE_FUTURE;
use opaque_insight::{Problem, ProjectSetting, Scope, Severity};

use super::arguments::Target;
use super::levels::LevelFlags;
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
    #[command(flatten)]
    levels: LevelFlags,
}

pub(super) fn check(target: &Target, flags: &CheckFlags) -> Result<Exit, Failure> {
    let path = target.locate()?;
    if flags.fix && !flags.allow_dirty {
        fix::refuse_uncommitted_changes(&path)?;
    }
    let mut options = target.common.options();
    if let Some(bytes) = flags.max_future_size {
        options.max_future_size = bytes;
        options.chosen.insert(ProjectSetting::MaxFutureSize);
    }
    let denied = [flags.deny_next.then_some(NEXT_SOLVER), flags.max_future_size.map(|_| LARGE_FUTURE)];
    options.lints = flags.levels.after(denied.into_iter().flatten());
    // It lists them in its own way.
    if flags.strict {
        options.lints.set("skipped", Level::Allow);
    }
    let has_bad_flag = flags.levels.tell_unknown_names();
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
    let skipped = coverage.skipped.iter().filter(|_| flags.strict).filter_map(Problem::of_skipped_body);
    let listed: Vec<Problem> = problems.iter().cloned().chain(skipped).collect();
    run.print_problems(
        &listed,
        &notices,
        |locator| human::problems(&problems, &coverage, flags.strict, locator),
        |locator| report::json::problems(&problems, &coverage, locator),
    )?;
    let is_partial = !coverage.skipped.is_empty() || notices.iter().any(|it| it.severity >= Severity::Warning);
    let has_error = has_bad_flag || problems.iter().any(|it| it.severity == Severity::Error);
    Ok(Exit::errors_if(has_error || (flags.strict && is_partial)))
}
