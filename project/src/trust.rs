//! Whose code may run: build scripts, procedural macros, and the programs that a project's configuration names.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The projects that the user trusts. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trusted {
    #[default]
    Nothing,
    /// The workspaces in these folders, and those that these folders are a part of.
    Folders(Vec<PathBuf>),
    /// Whatever is opened, as when the user names it in a command.
    Everything,
}

/// Proof that the user trusts one workspace. Each command that can start its code needs this, and only
/// [`Trusted::proof_for`] makes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trust(());

impl Trusted {
    pub fn covers(&self, root: &Path) -> bool {
        match self {
            Trusted::Nothing => false,
            Trusted::Folders(folders) => folders.iter().any(|it| it.starts_with(root) || root.starts_with(it)),
            Trusted::Everything => true,
        }
    }

    pub(crate) fn proof_for(&self, root: &Path) -> Option<Trust> {
        self.covers(root).then_some(Trust(()))
    }
}
