//! The `api` command.

use std::path::{Path, PathBuf};

use clap::Args;
use opaque_insight::{Api, Cancel, Notice, Options, Severity, SnapshotError, Workspace};
use serde_json::json;

use super::arguments::{Format, Target};
use super::levels::LevelFlags;
use super::outcome::{Exit, Failure, print, show_notices};
use super::run::Run;
use super::{fix, human};
use crate::report;

#[derive(Args)]
pub struct ApiFlags {
    /// Fail if callers of this snapshot could break
    #[arg(long, value_name = "FILE", group = "before")]
    against: Option<PathBuf>,
    /// The same, against a git revision; `REV...` is where this branch left it
    #[arg(long, value_name = "REV", group = "before")]
    against_rev: Option<String>,
    /// Fail also if an answer is unknown
    #[arg(long)]
    strict: bool,
    /// Apply the edits that keep the snapshot true
    #[arg(long, requires = "before")]
    fix: bool,
    /// With `--fix`, edit files that have uncommitted changes too
    #[arg(long, requires = "fix")]
    allow_dirty: bool,
    #[command(flatten)]
    levels: LevelFlags,
}

pub(super) fn api(target: &Target, flags: &ApiFlags) -> Result<Exit, Failure> {
    let (lints, has_bad_flag) =
        (flags.levels.after(flags.strict.then_some("api-unknown")), flags.levels.tell_unknown_names());
    let (path, options) = (target.locate()?, Options { compare_solvers: false, lints, ..target.common.options() });
    let saved = flags.against.as_deref().map(read_snapshot).transpose()?;
    if saved.is_none() && flags.against_rev.is_none() && target.common.format != Format::Human {
        return Err(Failure::new("a snapshot has one format".into(), Some("leave out `--format`, or add `--against`")));
    }
    if flags.fix && !flags.allow_dirty {
        fix::refuse_uncommitted_changes(&path)?;
    }
    let mut run = Run::open(&path, &target.common, options)?;
    let before = match (saved, &flags.against_rev) {
        (Some(saved), _) => saved,
        (None, Some(revision)) => api_at(revision, &mut run, target)?,
        (None, None) => {
            let (api, is_whole) = snapshot(&mut run)?;
            print(&api.to_string())?;
            return Ok(Exit::errors_if(flags.strict && !is_whole));
        }
    };
    if flags.fix {
        let repair = |workspace: &mut _, refused: &_| opaque_fixes::repair_api(workspace, &before, refused);
        fix::apply_preferred_fixes(&mut run, flags.allow_dirty, repair)?;
    }
    let mut comparison =
        run.ask("comparing", |workspace| workspace.compare_api(&before))?.ok_or_else(Failure::of_panic)?;
    let missing = [&comparison.absent_crates[..], &comparison.removed_crates].concat();
    if flags.against.is_some() && !missing.is_empty() && missing.len() == before.crates.len() {
        let message = format!("the snapshot is of `{}`, which is not selected", missing.join("`, `"));
        return Err(Failure::new(message, Some("name its package, with `--package` or as PATH")));
    }
    run.ask_quietly("trying fixes", |workspace| {
        opaque_fixes::add_api_fixes(workspace, &before, &mut comparison.changes)
    })?;
    run.print_problems(
        &comparison.changes,
        &run.workspace.status().notices,
        |locator| human::api_changes(&comparison, locator),
        |locator| {
            let changes = report::json::diagnostics(&comparison.changes, locator);
            json!({ "diagnostics": changes, "compared": comparison.compared, "absent_crates": comparison.absent_crates })
        },
    )?;
    let is_broken = comparison.changes.iter().any(|change| change.severity == Severity::Error);
    Ok(Exit::errors_if(is_broken || has_bad_flag || (flags.strict && !comparison.absent_crates.is_empty())))
}

/// The API of what `today` selects, as it was at a revision.
fn api_at(name: &str, today: &mut Run, target: &Target) -> Result<Api, Failure> {
    let (revision, _) = today.ask_quietly("loading", |workspace| Ok(workspace.revision(name, Cancel::default())))?;
    let revision = revision?;
    let note = |feature: &String| Notice {
        severity: Severity::Info,
        message: format!("`{name}` has no feature `{feature}`, so it is built without that"),
        help: None,
        span: None,
    };
    show_notices(&Vec::from_iter(revision.new_features.iter().map(note)));
    let Some(options) = revision.options.clone() else {
        // All is new, if there is a library at all.
        return snapshot(today).map(|_| Api::default());
    };
    let listed = Run::open(&revision.path, &target.common, options).and_then(|mut run| snapshot(&mut run));
    listed.map(|(api, _)| api).map_err(|Failure(notices)| {
        let of_revision = |notice: Notice| Notice { message: format!("at `{name}`: {}", notice.message), ..notice };
        Failure(notices.into_iter().map(of_revision).collect())
    })
}

/// Also says whether nothing in it is unknown.
fn snapshot(run: &mut Run) -> Result<(Api, bool), Failure> {
    let report = run.ask("listing the public opaque types", Workspace::api)?.ok_or_else(Failure::of_panic)?;
    if report.api.crates.is_empty() {
        return Err(Failure::new("no library is selected".into(), Some("only a library has callers in other crates")));
    }
    let notice = |gap: &opaque_insight::Remark| Notice {
        severity: Severity::Warning,
        message: gap.text.clone(),
        help: None,
        span: None,
    };
    show_notices(&Vec::from_iter(report.gaps.iter().map(notice)));
    Ok((report.api, report.gaps.is_empty()))
}

fn read_snapshot(file: &Path) -> Result<Api, Failure> {
    const WRITE_IT: &str = "`opaque-lsp api > FILE` writes a snapshot";
    let failure = |why: String, help| Failure::new(format!("`{}` {why}", file.display()), Some(help));
    let text = std::fs::read_to_string(file).map_err(|error| failure(format!("cannot be read: {error}"), WRITE_IT))?;
    text.parse().map_err(|error| match error {
        SnapshotError::NotASnapshot => failure("is not a snapshot of an API".into(), WRITE_IT),
        SnapshotError::NewerFormat(format) => {
            failure(format!("has format {format}, which is newer than this program"), "update opaque-lsp")
        }
        SnapshotError::Damaged { line, why } => {
            failure(format!("is damaged at line {line}: {why}"), "restore it from version control, or write it again")
        }
    })
}
