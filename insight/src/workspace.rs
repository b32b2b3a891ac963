//! The questions a user can ask.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Cancel, Cancelled, DefiningUse, Explanation, Fingerprint, Fix, Hover, InlayHint, Lens, Opaque, Options, Problem,
    Severity, Solver, Span, Verification,
};

/// A loaded Cargo workspace, or a set of files that no package includes.
///
/// It is synchronous, has one owner, and stays on the thread that opened it, which needs [`Self::STACK_SIZE`].
/// Work is done on demand and remembered until an input changes.
///
/// Paths are absolute, with symbolic links resolved, both ways. An unknown path or an offset outside the text gives
/// an empty answer. A panic while analysing one body makes that body unknown; no method panics.
pub struct Workspace {}

impl Workspace {
    /// The stack that the owning thread needs, in bytes.
    pub const STACK_SIZE: usize = 256 << 20;

    /// The folder of the Cargo workspace that `path` lies in, if any. Reads manifests, and loads nothing.
    pub fn root_of(_path: &Path) -> Option<PathBuf> {
        todo!()
    }

    /// Loads a source file, a package or a workspace (its folder or its `Cargo.toml`). Any other folder gives an
    /// empty workspace, for [`Self::set_text`] to add files to.
    ///
    /// Trouble that leaves something to work with, a broken manifest included, goes to [`Status::notices`].
    /// `progress` is also called by later reloads and by [`Self::verify`].
    pub fn open(_path: &Path, _options: Options, _cancel: Cancel, _progress: OnProgress) -> Result<Self, OpenError> {
        todo!()
    }

    /// Overrides a file with an editor's text. The file need not exist. If no crate includes it, it is a crate of
    /// its own for as long as it is open. Cheap: it analyses nothing.
    pub fn set_text(&mut self, _path: &Path, _text: &str) {
        todo!()
    }

    /// Goes back to what is on disk.
    pub fn close(&mut self, _path: &Path) {
        todo!()
    }

    /// Takes note of files or folders that were created, changed or deleted, and reloads if a manifest, a lock
    /// file, Cargo's configuration, a build script or a proc macro changed. Irrelevant paths are ignored.
    /// Texts given to [`Self::set_text`] stay.
    pub fn files_changed(&mut self, _paths: &[PathBuf]) -> Result<(), Cancelled> {
        todo!()
    }

    /// Changes the options, and reloads only if that is needed. Texts given to [`Self::set_text`] stay.
    pub fn set_options(&mut self, _options: Options) -> Result<(), Cancelled> {
        todo!()
    }

    /// What was loaded and what went wrong, as of now: a proc-macro server can die at any time. Cheap.
    pub fn status(&self) -> Status {
        todo!()
    }

    /// The text that spans in `path` refer to, for any file that an answer names (std and dependencies too).
    pub fn text(&self, _path: &Path) -> Option<Arc<str>> {
        todo!()
    }

    /// The source files of [`Scope::Target`], sorted.
    pub fn files(&mut self) -> Result<Vec<PathBuf>, Cancelled> {
        todo!()
    }

    /// What the present answers depend on. `None` if they must not be saved: a text differs from its file, or
    /// loading failed in a way that may not happen again.
    pub fn fingerprint(&mut self) -> Option<Fingerprint> {
        todo!()
    }

    /// Every opaque type, under the active solver, in order of path and position.
    pub fn reveal(&mut self, _scope: Scope<'_>) -> Result<Vec<Opaque>, Cancelled> {
        todo!()
    }

    /// Every problem that involves an opaque type, in order of path and position. A file past a limit, or not in
    /// UTF-8, has one problem that says so.
    pub fn problems(&mut self, _scope: Scope<'_>) -> Result<Vec<Problem>, Cancelled> {
        todo!()
    }

    /// The opaque written at `offset` (`impl Trait`, an alias's name, `async`), or the opaques in the type of the
    /// call, variable, field or parameter there.
    pub fn hover(&mut self, _path: &Path, _offset: usize) -> Result<Option<Hover>, Cancelled> {
        todo!()
    }

    /// One lens for each opaque, and one for each item that defines an alias.
    pub fn lenses(&mut self, _path: &Path) -> Result<Vec<Lens>, Cancelled> {
        todo!()
    }

    /// The defining uses of the opaques that [`Self::hover`] finds at `offset`.
    pub fn defining_uses(&mut self, _path: &Path, _offset: usize) -> Result<Vec<DefiningUse>, Cancelled> {
        todo!()
    }

    /// Where the hidden types of the opaques that [`Self::hover`] finds at `offset` are defined, outermost first.
    pub fn hidden_type_definitions(&mut self, _path: &Path, _offset: usize) -> Result<Vec<Span>, Cancelled> {
        todo!()
    }

    /// The known hidden types of the opaques written in `range`.
    pub fn inlay_hints(&mut self, _path: &Path, _range: Range<usize>) -> Result<Vec<InlayHint>, Cancelled> {
        todo!()
    }

    /// The rewrites on offer for the opaques that touch `range`. Those that mend a problem are in
    /// [`Problem::fixes`] instead.
    pub fn rewrites(&mut self, _path: &Path, _range: Range<usize>) -> Result<Vec<Fix>, Cancelled> {
        todo!()
    }

    /// How the solvers treated the problem or the opaque at `offset`, or else those of the item around it. Without
    /// [`Options::compare_solvers`], only the active solver.
    pub fn explain(&mut self, _path: &Path, _offset: usize) -> Result<Option<Explanation>, Cancelled> {
        todo!()
    }

    /// Asks the project's rustc about the files as they are on disk. Slow. The workspace keeps nothing of it: no
    /// other method ever gives an answer of rustc's. The inner error says why rustc could not be asked.
    pub fn verify(&mut self, _scope: Scope<'_>) -> Result<Result<Verification, Notice>, Cancelled> {
        todo!()
    }
}

/// Told what long work has just begun: "reading Cargo metadata", "building serde_derive".
pub type OnProgress = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone, Copy, Debug)]
pub enum Scope<'a> {
    /// What was opened: the file, or the selected targets of the selected packages.
    Target,
    File(&'a Path),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// The active solver.
    pub solver: Solver,
    pub notices: Vec<Notice>,
    /// The folders of local packages, path dependencies included: changes in them matter.
    pub folders: Vec<PathBuf>,
}

/// Trouble with the project or the tools, rather than with the code.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Notice {
    /// `Error` means that the project could not be loaded, so finding no problem proves nothing.
    pub severity: Severity,
    pub message: String,
    /// What the user can do about it.
    pub mend: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OpenError {
    Cancelled,
    /// There is nothing to analyse: the path is missing, say, or names a file that is not UTF-8.
    Refused(Notice),
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => Cancelled.fmt(f),
            Self::Refused(notice) => f.write_str(&notice.message),
        }
    }
}

impl std::error::Error for OpenError {}
