//! Reading a revision out of git, with an index of our own.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::mirror::Mirror;
use crate::paths::canonical;
use crate::{Cancel, Cancelled, git};

/// The mode of a submodule in a tree.
const GITLINK: &str = "160000";

pub(super) struct Repository<'a> {
    /// Of its working tree. A submodule's may be gone.
    pub(super) root: PathBuf,
    git_folder: PathBuf,
    cancel: &'a Cancel,
}

impl<'a> Repository<'a> {
    pub(super) fn around(folder: &Path, cancel: &'a Cancel) -> Result<Self, Fault> {
        let ask = |flag: &str| {
            let mut command = git::command();
            command.current_dir(folder).args(["rev-parse", flag]);
            output(command, cancel).map(|path| canonical(Path::new(&path)))
        };
        Ok(Repository { root: ask("--show-toplevel")?, git_folder: ask("--absolute-git-dir")?, cancel })
    }

    /// The id of what a name stands for.
    pub(super) fn resolve(&self, name: &str) -> Result<String, Fault> {
        let id = |name: &str| self.run(&self.root, ["rev-parse", "--verify", "--end-of-options", name]);
        let Some((one, other)) = name.split_once("...") else { return id(name) };
        let [one, other] = [one, other].map(|side| id(if side.is_empty() { "HEAD" } else { side }));
        self.run(&self.root, ["merge-base", &one?, &other?]).map_err(|fault| match fault {
            Fault::Failed(_) => Fault::Failed("its two sides have no merge base in this clone".into()),
            Fault::Cancelled => Fault::Cancelled,
        })
    }

    /// Writes a commit's files and submodules, and then the working tree's ignored files, which a checkout would keep.
    pub(super) fn write(&self, commit: &str, files: &Mirror) -> Result<(), Fault> {
        let (copy, index) = (files.of(&self.root), tempfile::tempdir()?);
        fs::create_dir_all(&copy)?;
        for step in [["read-tree", commit], ["checkout-index", "--all"]] {
            let mut command = self.command(&copy);
            let plain = ["core.sparseCheckout", "core.splitIndex", "core.fsmonitor", "submodule.recurse"];
            command.args(plain.iter().flat_map(|key| ["-c".to_owned(), format!("{key}=false")]));
            command.env("GIT_INDEX_FILE", index.path().join("index")).args(step);
            output(command, self.cancel)?;
        }
        for entry in self.run(&copy, ["ls-tree", "-r", "-z", commit])?.split('\0') {
            if let Some((description, path)) = entry.split_once('\t')
                && let [GITLINK, _, commit] = Vec::from_iter(description.split(' '))[..]
                && let Some(submodule) = self.submodule(path, &copy)?
            {
                submodule.write(commit, files).map_err(|fault| match fault {
                    Fault::Failed(why) => Fault::Failed(format!("in the submodule `{path}`: {why}")),
                    Fault::Cancelled => Fault::Cancelled,
                })?;
            }
        }
        if self.root.join(".git").exists() {
            let ignored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
            for path in self.run(&self.root, ignored)?.split_terminator('\0') {
                files.add(&self.root.join(path.trim_end_matches('/')))?;
            }
        }
        Ok(())
    }

    /// `None` for one that this clone never fetched, and so builds without.
    fn submodule(&self, path: &str, copy: &Path) -> Result<Option<Self>, Fault> {
        let root = self.root.join(path);
        if root.join(".git").exists() {
            return Repository::around(&root, self.cancel).map(Some);
        }
        // Git keeps one that was moved or removed, under its name.
        let listed = self.run(copy, ["config", "-z", "--file=.gitmodules", "--list"]).unwrap_or_default();
        let mut settings = listed.split('\0').filter_map(|setting| setting.split_once('\n'));
        let name = settings
            .find_map(|(key, value)| key.strip_prefix("submodule.")?.strip_suffix(".path").filter(|_| value == path));
        let git_folder = name.map(|name| self.git_folder.join("modules").join(name)).filter(|folder| folder.is_dir());
        Ok(git_folder.map(|git_folder| Repository { root, git_folder, cancel: self.cancel }))
    }

    fn run(&self, work_tree: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String, Fault> {
        let mut command = self.command(work_tree);
        command.args(arguments);
        output(command, self.cancel)
    }

    fn command(&self, work_tree: &Path) -> Command {
        let mut command = git::command();
        command.current_dir(work_tree).env("GIT_DIR", &self.git_folder).env("GIT_WORK_TREE", work_tree);
        command
    }
}

fn output(command: Command, cancel: &Cancel) -> Result<String, Fault> {
    git::output(command, cancel)?.map_err(Fault::Failed)
}

/// Why a revision's files could not be written.
pub(super) enum Fault {
    Cancelled,
    Failed(String),
}

impl From<Cancelled> for Fault {
    fn from(_: Cancelled) -> Self {
        Fault::Cancelled
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Fault::Failed(error.to_string())
    }
}
