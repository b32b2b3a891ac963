//! Runs git, and asks it what it could not bring back.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Cancel, Cancelled, process};

/// A hook is given some of these. They hold for one repository, and only from the folder that the hook began in.
const LOCATING_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"];

/// The changed and the untracked files in a folder, from the root of its repository. Outside one there are none.
pub fn uncommitted(folder: &Path) -> Result<Vec<String>, String> {
    status(folder, &[], ".".as_ref())
}

/// Whether a file is committed as it is, in the innermost repository around it, or lies in none.
pub fn can_restore(file: &Path) -> Result<bool, String> {
    let (folder, name) = file.parent().zip(file.file_name()).ok_or("it is no file")?;
    Ok(status(folder, &["--ignored"], name)?.is_empty())
}

/// The root of the repository around a folder or, if that is a submodule, of the outermost one that has it.
pub fn outermost_root(folder: &Path) -> Option<PathBuf> {
    let root = folder.ancestors().find(|folder| folder.join(".git").exists())?;
    let mut git = command();
    git.current_dir(root).args(["rev-parse", "--show-superproject-working-tree"]);
    let is_submodule = output(git, &Cancel::default()).is_ok_and(|printed| printed.is_ok_and(|it| !it.is_empty()));
    root.parent().filter(|_| is_submodule).and_then(outermost_root).or(Some(root.to_owned()))
}

fn status(folder: &Path, flags: &[&str], path: &OsStr) -> Result<Vec<String>, String> {
    if !folder.ancestors().any(|folder| folder.join(".git").exists()) {
        return Ok(Vec::new());
    }
    let mut git = command();
    git.current_dir(folder).args(["--no-optional-locks", "--literal-pathspecs", "status", "--porcelain", "-z"]);
    git.args(["--no-renames", "--untracked-files=normal", "--ignore-submodules=none"]).args(flags).arg("--").arg(path);
    let entries = output(git, &Cancel::default()).unwrap_or_else(|cancelled| Err(cancelled.to_string()))?;
    Ok(entries.split('\0').filter_map(|entry| Some(entry.get("XY ".len()..)?.to_owned())).collect())
}

pub(crate) fn command() -> Command {
    let mut command = Command::new("git");
    LOCATING_VARIABLES.iter().for_each(|variable| _ = command.env_remove(variable));
    command
}

/// What it printed, or else its complaint.
pub(crate) fn output(command: Command, cancel: &Cancel) -> Result<Result<String, String>, Cancelled> {
    Ok(match process::stdout(command, cancel)? {
        Ok(printed) => Ok(printed.trim_end_matches(['\r', '\n']).to_owned()),
        Err(why) => Err(why.trim().trim_start_matches("fatal: ").to_owned()),
    })
}
