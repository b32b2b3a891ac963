//! Loads Cargo workspaces and single files into a database, and keeps it in step with the disk and the editor.
#![allow(dead_code)]

mod cancel;
mod database;
mod doctor;
mod inputs;
mod notice;
mod options;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use ra_ap_base_db::{Crate, FileId};

pub use cancel::{Cancel, Cancelled};
pub(crate) use database::Database;
pub use doctor::{Checkup, Health, doctor};
pub use inputs::Inputs;
pub use notice::{LoadError, LoadNotice, Refusal};
pub use options::{Edition, LoadOptions, Targets};

/// Told what long work has just begun: "reading Cargo metadata", "building serde_derive".
pub type OnProgress = Arc<dyn Fn(&str) + Send + Sync>;

/// A Cargo workspace, or a set of files that no package includes. Paths are absolute and canonical, both ways.
pub struct Project {}

/// What changed since [`Project::take_change`] was last called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// Only the texts of these files, perhaps of none.
    Texts(Vec<FileId>),
    /// Anything. The database may be a new one, so ids from before are void.
    Everything,
}

/// How rustc is run on a file that no package includes, or Cargo on the selected targets.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub is_cargo: bool,
    pub program: PathBuf,
    pub folder: PathBuf,
    /// For rustc the edition, crate type and file. For Cargo the manifest, features and target triple.
    pub args: Vec<OsString>,
    /// For Cargo, each crate's own selection, such as `-p name --lib`.
    pub crates: Vec<Vec<OsString>>,
    /// A folder of our own for this project, to make target folders in.
    pub scratch: PathBuf,
}

impl Project {
    /// The folder of the Cargo workspace that `path` lies in, if any. Reads manifests, and loads nothing.
    pub fn root_of(_path: &Path) -> Option<PathBuf> {
        todo!()
    }

    /// Loads a source file, a package or a workspace (its folder or its `Cargo.toml`). Any other folder gives an
    /// empty project, for [`Self::set_text`] to add files to.
    pub fn open(
        _path: &Path,
        _options: LoadOptions,
        _cancel: Cancel,
        _progress: OnProgress,
    ) -> Result<Self, LoadError> {
        todo!()
    }

    /// Overrides a file with an editor's text. The file need not exist.
    pub fn set_text(&mut self, _path: &Path, _text: &str) {
        todo!()
    }

    /// Goes back to what is on disk.
    pub fn close(&mut self, _path: &Path) {
        todo!()
    }

    /// Takes note of files or folders that were created, changed or deleted, and reloads if that is needed.
    pub fn files_changed(&mut self, _paths: &[PathBuf]) -> Result<(), Cancelled> {
        todo!()
    }

    pub fn set_options(&mut self, _options: LoadOptions) -> Result<(), Cancelled> {
        todo!()
    }

    /// What has gone wrong, as of now: a proc-macro server can die at any time.
    pub fn notices(&self) -> Vec<LoadNotice> {
        todo!()
    }

    /// The folders of local packages, path dependencies included.
    pub fn folders(&self) -> Vec<PathBuf> {
        todo!()
    }

    /// The solver that the project's toolchain and flags select.
    pub fn solver(&self) -> opaque_solver::Solver {
        todo!()
    }

    /// Such as `1.95.0` or `1.97.0-nightly`. `None` when there is no working rustc.
    pub fn toolchain_version(&self) -> Option<String> {
        todo!()
    }

    /// A file's text as it was given, BOM and CRLF included. The database's text has the same offsets.
    pub fn text(&self, _path: &Path) -> Option<Arc<str>> {
        todo!()
    }

    pub fn refusal(&self, _path: &Path) -> Option<Refusal> {
        todo!()
    }

    /// The source files of what was opened, sorted: the file, or those of the selected targets, refused ones too.
    pub fn files(&mut self) -> Result<Vec<PathBuf>, Cancelled> {
        todo!()
    }

    /// `None` if answers must not be saved: a text differs from its file, or loading failed.
    pub fn inputs(&self) -> Option<Inputs> {
        todo!()
    }

    /// How to compile what was opened, or only the crates that hold `file`.
    pub fn invocation(&mut self, _file: Option<&Path>) -> Result<Option<Invocation>, Cancelled> {
        todo!()
    }

    /// Runs a command to its end. On cancellation it is stopped, with all that it started.
    pub fn run(&self, _command: Command) -> Result<std::io::Result<Output>, Cancelled> {
        todo!()
    }

    /// The crates of what was opened, with their names resolved.
    pub(crate) fn selected_crates(&mut self) -> Result<Vec<Crate>, Cancelled> {
        todo!()
    }

    /// The crates that include a file, best first, with their names resolved. Call it before asking about a file:
    /// it may load test targets and their dependencies, or make the file a crate of its own.
    pub(crate) fn crates_of(&mut self, _path: &Path) -> Result<Vec<Crate>, Cancelled> {
        todo!()
    }

    pub(crate) fn take_change(&mut self) -> Change {
        todo!()
    }

    /// Runs queries with the database attached, as `hir_ty` needs. Cancellation unwinds to here, with a
    /// `salsa::Cancelled` payload; other panics pass through.
    pub(crate) fn query<T>(&self, _ask: impl FnOnce(&Database) -> T) -> Result<T, Cancelled> {
        todo!()
    }

    pub(crate) fn db(&self) -> &Database {
        todo!()
    }

    pub(crate) fn file_id(&self, _path: &Path) -> Option<FileId> {
        todo!()
    }

    pub(crate) fn path(&self, _file: FileId) -> PathBuf {
        todo!()
    }

    /// Why a crate may lack impls for reasons of loading, its dependencies' included.
    pub(crate) fn missing_impls(&self, _krate: Crate) -> Option<String> {
        todo!()
    }

    /// Whether std is the embedded one, which lacks many of the real one's items and impls.
    pub(crate) fn has_embedded_std(&self) -> bool {
        todo!()
    }
}
