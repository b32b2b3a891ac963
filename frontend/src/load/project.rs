//! What was opened, and the changes to it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use opaque_project::paths::canonical;
use opaque_project::{
    Cancel, Cancelled, Compiler, Context, LoadError, LoadNotice, OnProgress, Options, manifest, process,
};
use ra_ap_base_db::{Crate, FileId};

use super::database::unwind_cancelled;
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
    anything_changed: bool,
}

/// What changed since [`Project::take_change`] was last called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// Only the texts of these files, perhaps of none.
    Texts(Vec<FileId>),
    /// Anything. The database may be a new one, so ids from before are void.
    Everything,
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
        Ok(Self { path, context, overlays, loaded, touched: Vec::new(), is_outdated: false, anything_changed: true })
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
            (self.is_outdated, self.anything_changed) = (false, true);
            self.touched.clear();
        }
        if self.touched.is_empty() {
            return Ok(());
        }
        let Loaded { db, runaways, edited, .. } = &mut self.loaded;
        self.touched.extend(runaways.drain(..).map(|root| db.path(root)));
        let refreshed = db.files.clone().refresh(db, &std::mem::take(&mut self.touched));
        edited.extend(refreshed.edited);
        self.anything_changed |= refreshed.came_or_went;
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

    pub(crate) fn fork(&self) -> Self {
        let (path, context, overlays) = (self.path.clone(), self.context.clone(), self.overlays.clone());
        Self {
            path,
            context,
            overlays,
            loaded: self.loaded.fork(),
            touched: Vec::new(),
            is_outdated: false,
            anything_changed: false,
        }
    }

    pub(crate) fn take_change(&mut self) -> Change {
        let edited = std::mem::take(&mut self.loaded.edited);
        self.anything_changed |= std::mem::take(&mut self.loaded.has_std_grown);
        if std::mem::take(&mut self.anything_changed) { Change::Everything } else { Change::Texts(edited) }
    }

    /// Runs queries with the database attached, as `hir_ty` needs. Cancellation unwinds to here, with a
    /// `salsa::Cancelled` payload; other panics pass through.
    pub(crate) fn query<T>(&self, ask: impl FnOnce(&Database) -> T) -> Result<T, Cancelled> {
        self.db().query(ask)
    }

    /// Frees what can be made again, if enough has piled up. It waits until every fork is dropped, and changes no id.
    pub fn evict_if_due(&mut self) {
        if self.db().is_due_for_eviction() {
            self.loaded.db.evict();
        }
    }

    pub(crate) fn unwind_if_cancelled(&self) {
        if self.context.cancel.is_cancelled() {
            unwind_cancelled();
        }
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

    /// Why a crate may lack impls for reasons of loading, its dependencies' included.
    pub(crate) fn missing_impls(&self, krate: Crate) -> Option<&str> {
        krate.transitive_deps(self.db()).into_iter().find_map(|krate| self.loading_gap(krate))
    }

    pub(crate) fn loading_gap(&self, krate: Crate) -> Option<&str> {
        self.loaded.crates.description(krate).gap.as_deref()
    }

    /// The next crate whose names are resolved and whose interface is still to be saved.
    pub(crate) fn next_unsaved(&self) -> Option<Crate> {
        self.loaded.crates.unsaved().find(|krate| self.loaded.resolved.contains(krate))
    }

    pub(crate) fn std_crate(&self) -> Crate {
        self.loaded.std_crate()
    }

    pub(crate) fn can_save(&self, krate: Crate) -> bool {
        self.loaded.crates.can_save(krate, &self.db().files)
    }

    pub(crate) fn save(&mut self, krate: Crate, made: Option<Interface>) {
        self.loaded.crates.save(krate, &self.loaded.db.files, made);
    }

    /// Whether one of an interface's files is open in the editor, which shows name resolution all of it.
    pub(crate) fn overrides_any_of(&self, interface: &Interface) -> bool {
        self.overlays.iter().any(|overlay| interface.source(overlay.key()).is_some())
    }

    pub(crate) fn compiler(&self, krate: Crate) -> Compiler {
        self.loaded.crates.description(krate).compiler
    }

    pub(crate) fn is_library(&self, krate: Crate) -> bool {
        self.loaded.crates.description(krate).is_library
    }

    pub(crate) fn lacks_script_output(&self, krate: Crate) -> bool {
        self.loaded.crates.description(krate).lacks_script_output
    }

    /// Whether std is the embedded one, which lacks many of the real one's items and impls.
    pub(crate) fn has_embedded_std(&self) -> bool {
        self.loaded.setup.std.library.is_none()
    }
}
