//! What was opened, and the changes to it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use opaque_project::paths::canonical;
use opaque_project::{Cancel, Cancelled, Context, LoadError, LoadNotice, OnProgress, Options, manifest, process};
use ra_ap_base_db::{Crate, FileId};

use super::files::Overlays;
use super::loaded::Loaded;
use super::{Database, Interface, Refusal, prepare};

/// A Cargo workspace, or a set of files that no package includes. Paths are absolute and canonical, in and out.
pub struct Project {
    pub(super) path: PathBuf,
    pub(super) context: Context,
    pub(super) overlays: Overlays,
    pub(super) loaded: Loaded,
    /// The paths that may have changed since the database last saw them.
    pub(super) touched: Vec<PathBuf>,
    /// The build inputs of `loaded` have changed. It stays until loading again is not cancelled.
    pub(super) is_outdated: bool,
    /// The crates of the file or targets being asked about, best first.
    pub(super) focus: Vec<Crate>,
}

impl Project {
    /// The folder of the Cargo workspace that `path` lies in, if any. Reads manifests, and loads nothing.
    pub fn root_of(path: &Path) -> Option<PathBuf> {
        manifest::governing(path).map(|manifest| manifest::workspace_root(&manifest))
    }

    /// Loads a source file, a package or a workspace (its folder or its `Cargo.toml`). Any other folder gives an
    /// empty project, for [`Self::set_text`] to add files to.
    pub fn open(path: &Path, options: Options, cancel: Cancel, progress: OnProgress) -> Result<Self, LoadError> {
        if !path.exists() {
            let message = format!("`{}` does not exist", path.display());
            return Err(LoadError::Refused(LoadNotice::error(message, "name a Rust file, a package or a workspace")));
        }
        if let Err(Refusal { message, .. }) = prepare::read_from_disk(path) {
            return Err(LoadError::Refused(LoadNotice { is_error: true, message, help: None, place: None }));
        }
        let (path, overlays) = (canonical(path), Overlays::default());
        let context = Context { options, cancel, progress };
        let loaded = Loaded::new(&path, &overlays, &context)?;
        Ok(Self { path, context, overlays, loaded, touched: Vec::new(), is_outdated: false, focus: Vec::new() })
    }

    /// Overrides a file with an editor's text. The file need not exist.
    pub fn set_text(&mut self, path: &Path, text: &str) {
        self.overlays.insert(path.to_owned(), text.into());
        self.touch(path);
    }

    /// Goes back to what is on disk.
    pub fn close(&mut self, path: &Path) {
        self.overlays.remove(path);
        self.touch(path);
    }

    pub fn is_overridden(&self, path: &Path) -> bool {
        self.overlays.contains_key(path)
    }

    fn touch(&mut self, path: &Path) {
        if !self.touched.iter().any(|known| known == path) {
            self.touched.push(path.to_owned());
        }
    }

    /// Takes note of files or folders that were created, changed or deleted.
    pub fn files_changed(&mut self, paths: &[PathBuf]) {
        self.touched.extend_from_slice(paths);
        self.is_outdated |= self.loaded.build_inputs.are_changed_by(paths);
    }

    /// Also takes in the changes so far, and loads again if that is needed.
    pub fn set_options(&mut self, options: Options) -> Result<(), Cancelled> {
        self.is_outdated |= options != self.context.options;
        self.context.options = options;
        self.catch_up()
    }

    /// Takes in the changes so far.
    pub fn catch_up(&mut self) -> Result<(), Cancelled> {
        if self.is_outdated {
            self.loaded = Loaded::new(&self.path, &self.overlays, &self.context)?;
            self.is_outdated = false;
            self.focus.clear();
            self.touched.clear();
        }
        let Loaded { db, runaways, .. } = &mut self.loaded;
        db.recover_from_cancellation();
        if self.touched.is_empty() {
            return Ok(());
        }
        self.touched.extend(runaways.drain(..).map(|root| db.path(root)));
        if db.files.clone().refresh(db, &std::mem::take(&mut self.touched)) {
            db.note_new_environment();
        }
        Ok(())
    }

    /// A file's text as it was given, BOM and CRLF included. The database's text has the same offsets.
    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        self.overlays.get(path).map(|text| text.clone()).or_else(|| self.db().files.given_text(path))
    }

    pub fn refusal(&self, path: &Path) -> Option<Refusal> {
        self.db().files.refusal(self.db(), self.file_id(path)?)
    }

    /// Runs a command to its end. On cancellation it is stopped, with all that it started.
    pub fn run(&self, command: Command) -> Result<std::io::Result<Output>, Cancelled> {
        process::run(command, &self.context.cancel)
    }

    /// Lets another thread ask about the same project. A change to the project waits until every fork is dropped.
    pub fn fork(&self) -> Self {
        let (path, context, overlays) = (self.path.clone(), self.context.clone(), self.overlays.clone());
        Self {
            path,
            context,
            overlays,
            loaded: self.loaded.fork(),
            touched: Vec::new(),
            is_outdated: false,
            focus: self.focus.clone(),
        }
    }

    pub(crate) fn focus(&self) -> &[Crate] {
        &self.focus
    }

    /// Runs queries with the database attached, as `hir_ty` needs. Cancellation unwinds to here, with a
    /// `salsa::Cancelled` payload; other panics pass through.
    pub(crate) fn query<T>(&self, ask: impl FnOnce(&Database) -> T) -> Result<T, Cancelled> {
        self.db().query(ask)
    }

    /// Whether long work should pause for [`Self::evict_if_due`].
    pub fn is_due_for_eviction(&self) -> bool {
        self.db().is_due_for_eviction()
    }

    /// Frees what can be made again, if enough has piled up. It waits until every fork is dropped, and changes no id.
    pub fn evict_if_due(&mut self) {
        if self.db().is_due_for_eviction() {
            self.loaded.db.evict();
        }
    }

    /// As [`Self::evict_if_due`], however little has piled up.
    pub fn evict(&mut self) {
        self.loaded.db.evict();
        self.db().log_memory();
    }

    pub(crate) fn db(&self) -> &Database {
        &self.loaded.db
    }

    pub(crate) fn file_id(&self, path: &Path) -> Option<FileId> {
        self.db().file_id(path)
    }

    pub(crate) fn path(&self, file: FileId) -> PathBuf {
        self.db().path(file)
    }

    /// The next crate whose names are resolved and whose interface is still to be saved.
    pub(crate) fn next_unsaved(&self) -> Option<Crate> {
        self.loaded.crates.unsaved().find(|krate| self.loaded.resolved.contains(krate))
    }

    pub(crate) fn can_save(&self, krate: Crate) -> bool {
        self.loaded.crates.can_save(krate, self.db())
    }

    pub(crate) fn save(&mut self, krate: Crate, made: Option<Interface>) {
        self.loaded.crates.save(krate, &self.loaded.db, made);
    }
}
