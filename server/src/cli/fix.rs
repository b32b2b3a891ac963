//! `--fix`, which is as careful with the user's files as `cargo fix`.

mod blame;
mod files;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use console::style;
use opaque_fixes::{AppliedFix, Repair};
use opaque_insight::{Cancelled, Notice, Severity, Workspace, git};

use super::outcome::{Failure, show_notices};
use super::run::Run;
use crate::paths::{self, folder_of};
use crate::report::count;

/// How many of the changed files a refusal names.
const NAMED: usize = 8;

/// Outside a git repository there is nothing to refuse.
pub(super) fn refuse_uncommitted_changes(path: &Path) -> Result<(), Failure> {
    let path = paths::resolve(path);
    let root = Workspace::root_of(&path).unwrap_or_else(|| folder_of(&path));
    let changed = git::uncommitted(&root).map_err(|why| cannot_ask_git(&root, &why))?;
    refuse("would mix its edits with uncommitted changes, in", changed, "commit or stash them, or pass `--allow-dirty`")
}

/// Applies the fixes, has rustc check the result, and takes back those that bring a new error. It says what it did on
/// standard error, so that standard output stays in the format that was asked for.
pub(super) fn apply_preferred_fixes(
    run: &mut Run,
    allows_dirty: bool,
    repair: impl Fn(&mut Workspace, &[AppliedFix]) -> Result<Repair, Cancelled>,
) -> Result<(), Failure> {
    let (mut refused, mut compiled_before) = (Vec::<AppliedFix>::new(), None);
    loop {
        let (repair, _) = run.ask_quietly("fixing", |workspace| repair(workspace, &refused))?;
        if repair.fixes.is_empty() {
            return Ok(());
        }
        if !allows_dirty {
            refuse_what_git_cannot_restore(run, &repair)?;
        }
        let before = match compiled_before.take() {
            Some(known) => known,
            None => run.ask_quietly("asking rustc", Workspace::compile)?.0,
        };
        write(run, &repair, files::Direction::Apply)?;
        let after = match &before {
            Ok(_) => run.ask_quietly("asking rustc", Workspace::compile)?.0,
            Err(why) => Err(why.clone()),
        };
        let blamed = before.iter().zip(&after).flat_map(|(before, after)| blame::new_errors(&repair, before, after));
        let blamed = Vec::from_iter(blamed);
        if blamed.is_empty() {
            tell(run, &repair, "fixed", repair.fixes.iter().map(|fix| (fix, String::new())));
            let _ = writeln!(io::stderr(), "changed {}\n", count(repair.files.len(), "file"));
            show_notices(after.err().map(unchecked).as_slice());
            return Ok(());
        }
        write(run, &repair, files::Direction::TakeBack)?;
        tell(
            run,
            &repair,
            "took back",
            blamed.iter().map(|(fix, error)| (*fix, format!(", since rustc then says: {error}"))),
        );
        refused.extend(blamed.into_iter().map(|(fix, _)| fix.clone()));
        compiled_before = Some(before);
    }
}

/// A file that git ignores, or that is changed in a repository of its own, does not show in the workspace's status.
fn refuse_what_git_cannot_restore(run: &Run, repair: &Repair) -> Result<(), Failure> {
    let mut unsaved = Vec::new();
    for path in repair.files.iter().map(|file| &file.path) {
        let is_committed = git::can_restore(path).map_err(|why| cannot_ask_git(path, &why))?;
        unsaved.extend((!is_committed).then(|| run.locator_from_here().file(path)));
    }
    refuse("would edit what git ignores or has not committed:", unsaved, "commit it, or pass `--allow-dirty`")
}

fn refuse(what: &str, files: Vec<String>, advice: &str) -> Result<(), Failure> {
    if files.is_empty() {
        return Ok(());
    }
    let mut names: Vec<String> = files.iter().take(NAMED).map(|name| format!("`{name}`")).collect();
    names.extend((files.len() > NAMED).then(|| format!("and {} more", files.len() - NAMED)));
    Err(Failure::new(format!("`--fix` {what} {}", names.join(", ")), Some(advice)))
}

fn cannot_ask_git(path: &Path, why: &str) -> Failure {
    let message = format!("cannot ask git whether `{}` has uncommitted changes: {why}", path.display());
    Failure::new(message, Some("pass `--allow-dirty` to fix anyway"))
}

fn write(run: &mut Run, repair: &Repair, direction: files::Direction) -> Result<(), Failure> {
    files::write(&repair.files, direction).map_err(|(path, error)| {
        let what = if direction == files::Direction::Apply { "fix" } else { "take back a fix that rustc rejects in" };
        Failure::new(format!("cannot {what} `{}`: {error}", run.locator_from_here().file(path)), None)
    })?;
    let written: Vec<PathBuf> = repair.files.iter().map(|file| file.path.clone()).collect();
    Ok(run.workspace.files_changed(&written)?)
}

/// Each fix stands at its line and column before any was applied.
fn tell<'r>(run: &Run, repair: &Repair, verb: &str, fixes: impl Iterator<Item = (&'r AppliedFix, String)>) {
    for (fix, more) in fixes {
        let ((line, column), file) = (repair.position(&fix.place), run.locator_from_here().file(&fix.place.path));
        let _ = writeln!(
            io::stderr(),
            "{} {file}:{line}:{column}: {}{more}",
            style(verb).for_stderr().green().bold(),
            fix.title
        );
    }
}

fn unchecked(why: Notice) -> Notice {
    let message = format!("the fixed code is unchecked: {}", why.message);
    Notice { severity: Severity::Warning, message, help: Some("run `cargo check` on it".into()), span: None }
}
