//! What was opened, and the changes to it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use ra_ap_base_db::{Crate, FileId};
use ra_ap_hir_def::nameres::crate_def_map;
use ra_ap_toolchain::Tool;

use super::cargo::{Selection, scratch_for};
use super::database::unwind_cancelled;
use super::files::{self, Files, Overlays};
use super::inputs::Stamp;
use super::loaded::Home;
use super::setup::manifest_for;
use super::{
    Cancel, Cancelled, Context, Database, Edition, Inputs, LoadError, LoadNotice, LoadOptions, Loaded, OnProgress,
    Refusal, manifest, process, test_code,
};

/// A Cargo workspace, or a set of files that no package includes. Paths are absolute and canonical, both ways.
pub struct Project {
    path: PathBuf,
    context: Context,
    overlays: Overlays,
    loaded: Loaded,
    /// The paths that may have changed since the database last saw them.
    touched: Vec<PathBuf>,
    /// The premises of `loaded` no longer hold. It stays until loading again is not cancelled.
    is_outdated: bool,
    anything_changed: bool,
}

/// What a question is about.
#[derive(Clone, Copy, Debug)]
pub enum Focus<'a> {
    /// What was opened.
    Targets,
    File(&'a Path),
    Offset(&'a Path, usize),
}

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

impl<'a> Focus<'a> {
    pub(crate) fn path(self) -> Option<&'a Path> {
        match self {
            Focus::Targets => None,
            Focus::File(path) | Focus::Offset(path, _) => Some(path),
        }
    }
}

impl Project {
    /// The folder of the Cargo workspace that `path` lies in, if any. Reads manifests, and loads nothing.
    pub fn root_of(path: &Path) -> Option<PathBuf> {
        manifest_for(path).map(|manifest| manifest::workspace_root(&manifest))
    }

    /// Loads a source file, a package or a workspace (its folder or its `Cargo.toml`). Any other folder gives an
    /// empty project, for [`Self::set_text`] to add files to.
    pub fn open(path: &Path, options: LoadOptions, cancel: Cancel, progress: OnProgress) -> Result<Self, LoadError> {
        if !path.exists() {
            let message = format!("`{}` does not exist", path.display());
            return Err(LoadError::Refused(LoadNotice::error(message, "name a Rust file, a package or a workspace")));
        }
        if let Err(Refusal { message, .. }) = files::read_from_disk(path) {
            return Err(LoadError::Refused(LoadNotice { is_error: true, message, mend: None }));
        }
        let (path, overlays) = (files::canonical(path), Overlays::default());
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

    fn touch(&mut self, path: &Path) {
        if !self.touched.iter().any(|known| known == path) {
            self.touched.push(path.to_owned());
        }
    }

    /// Takes note of files or folders that were created, changed or deleted, and reloads if that is needed.
    pub fn files_changed(&mut self, paths: &[PathBuf]) -> Result<(), Cancelled> {
        self.touched.extend_from_slice(paths);
        self.is_outdated |= self.loaded.premises.are_broken_by(paths);
        self.catch_up()
    }

    pub fn set_options(&mut self, options: LoadOptions) -> Result<(), Cancelled> {
        self.is_outdated |= options != self.context.options;
        self.context.options = options;
        self.catch_up()
    }

    fn catch_up(&mut self) -> Result<(), Cancelled> {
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
        let refreshed = Files::refresh(db, &std::mem::take(&mut self.touched));
        edited.extend(refreshed.edited);
        self.anything_changed |= refreshed.came_or_went;
        Ok(())
    }

    /// What has gone wrong, as of now: a proc-macro server can die at any time.
    pub fn notices(&self) -> Vec<LoadNotice> {
        let Loaded { setup, graphs, macro_server, .. } = &self.loaded;
        let of_graphs = graphs.iter().flat_map(|(_, graph)| graph.notices.iter().cloned());
        let refused = |Refusal { message, .. }| LoadNotice { is_error: false, message, mend: None };
        let of_files = self.db().files.refusals().into_iter().map(refused);
        let mut notices = Vec::new();
        for notice in setup.notices.iter().cloned().chain(of_graphs).chain(macro_server.notices()).chain(of_files) {
            if !notices.contains(&notice) {
                notices.push(notice);
            }
        }
        notices
    }

    /// The folders of local packages, path dependencies included.
    pub fn folders(&self) -> Vec<PathBuf> {
        self.loaded.folders()
    }

    /// The solver that the project's toolchain and flags select.
    pub fn solver(&self) -> opaque_solver::Solver {
        self.loaded.setup.platform.solver
    }

    /// Such as `1.95.0` or `1.97.0-nightly`. `None` when there is no working rustc.
    pub fn toolchain_version(&self) -> Option<String> {
        self.loaded.setup.toolchain.as_ref().map(|toolchain| toolchain.release.clone())
    }

    /// A file's text as it was given, BOM and CRLF included. The database's text has the same offsets.
    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        self.overlays.get(path).map(|text| text.clone()).or_else(|| self.db().files.given_text(path))
    }

    pub fn refusal(&self, path: &Path) -> Option<Refusal> {
        self.db().files.refusal(self.db(), self.file_id(path)?)
    }

    /// The source files of what was opened, sorted: the file, or those of the selected targets, refused ones too.
    pub fn files(&mut self) -> Result<Vec<PathBuf>, Cancelled> {
        let crates = self.crates(Focus::Targets)?;
        if self.is_one_file() {
            return Ok(vec![self.path.clone()]);
        }
        let mut files: Vec<_> = self.query(|db| {
            let modules = crates.iter().flat_map(|&krate| crate_def_map(db, krate).modules());
            modules.filter_map(|(_, module)| Some(db.path(module.origin.file_id()?.file_id(db)))).collect()
        })?;
        files.sort();
        files.dedup();
        Ok(files)
    }

    /// `None` if answers must not be saved: a text differs from its file, or loading failed.
    pub fn inputs(&self) -> Option<Inputs> {
        let is_saved = |path: &Path, text: &str| Stamp::of_bytes(text.as_bytes()).holds(path);
        let is_settled = !self.is_outdated && self.touched.is_empty() && self.notices().is_empty();
        (is_settled && self.overlays.iter().all(|overlay| is_saved(overlay.key(), overlay.value()))).then(|| {
            let premises = &self.loaded.premises;
            let stamps = premises.stamps.iter().cloned().chain(self.db().files.stamps(self.db())).collect();
            Inputs::new(&self.path, &self.context.options, premises.variables.clone(), stamps)
        })
    }

    /// How to compile what was opened, or only the crate that holds `file`.
    pub fn invocation(&mut self, file: Option<&Path>) -> Result<Option<Invocation>, Cancelled> {
        let homes = self.homes(file.map_or(Focus::Targets, Focus::File))?;
        let (setup, options) = (&self.loaded.setup, &self.context.options);
        let target = options.target.iter().map(|triple| OsString::from(format!("--target={triple}")));
        let units: Vec<_> = homes.iter().filter_map(|home| home.unit.as_ref()).collect();
        if let (Some(cargo), false) = (&setup.cargo, units.is_empty()) {
            let flags = |(unit, selection): &(super::units::Unit, Selection)| {
                let (packages, features) = (vec![unit.package_name_and_version().0.into()], selection.features.clone());
                let own = Selection { packages, features, target_flags: unit.target.flags(), ..Selection::default() };
                own.args().into_iter().map(OsString::from).collect()
            };
            return Ok(Some(Invocation {
                is_cargo: true,
                program: Tool::Cargo.path().into(),
                folder: cargo.folder().to_owned(),
                args: cargo.common_args(options).into_iter().chain(target).collect(),
                crates: units.into_iter().map(flags).collect(),
                scratch: cargo.scratch.clone(),
            }));
        }
        let local = homes.first().map(|home| home.krate.data(self.db())).filter(|data| data.origin.is_local());
        Ok(local.map(|data| self.path(data.root_file_id)).filter(|root| root.is_file()).map(|root| {
            let edition = ra_ap_span::Edition::from(options.edition.unwrap_or(Edition::NEWEST));
            let flags = [format!("--edition={edition}"), "--crate-type=lib".into(), "--crate-name=main".into()];
            Invocation {
                is_cargo: false,
                program: Tool::Rustc.path().into(),
                folder: setup.folder.clone(),
                scratch: scratch_for(&root, options),
                args: flags.map(OsString::from).into_iter().chain(target).chain([root.into()]).collect(),
                crates: Vec::new(),
            }
        }))
    }

    /// Runs a command to its end. On cancellation it is stopped, with all that it started.
    pub fn run(&self, command: Command) -> Result<std::io::Result<Output>, Cancelled> {
        process::run(command, &self.context.cancel)
    }

    /// The crates that a question is about, with their names resolved. For a file, that may load test targets and
    /// their dependencies, or make the file a crate of its own.
    pub(crate) fn crates(&mut self, focus: Focus<'_>) -> Result<Vec<Crate>, Cancelled> {
        Ok(self.homes(focus)?.into_iter().map(|home| home.krate).collect())
    }

    fn homes(&mut self, focus: Focus<'_>) -> Result<Vec<Home>, Cancelled> {
        self.catch_up()?;
        let opened = self.opened_selections();
        if let Some(path) = focus.path() {
            let offset = if let Focus::Offset(_, offset) = focus { Some(offset) } else { None };
            let wants_tests = self.text(path).is_some_and(|text| test_code::is_asked_about(&text, offset));
            return self.loaded.homes_of(path, &opened, wants_tests, &self.context);
        }
        if self.is_one_file() {
            return self.loaded.homes_of(&self.path, &opened, self.context.options.targets.tests, &self.context);
        }
        let mut homes = Vec::new();
        for selection in &opened {
            homes.extend(self.loaded.homes(selection, |_| true, &self.context)?);
        }
        self.loaded.resolve(&Vec::from_iter(homes.iter().map(|home| home.krate)), &self.context)?;
        Ok(homes)
    }

    fn is_one_file(&self) -> bool {
        !self.path.is_dir() && !self.path.ends_with(manifest::NAME)
    }

    fn opened_selections(&self) -> Vec<Selection> {
        let options = &self.context.options;
        let packages = self.loaded.setup.cargo.as_ref().map(|cargo| cargo.selected_packages(&self.path, options));
        packages.map_or_else(Vec::new, |packages| Selection::of_targets(&packages, options.targets))
    }

    pub(crate) fn take_change(&mut self) -> Change {
        let edited = std::mem::take(&mut self.loaded.edited);
        if std::mem::take(&mut self.anything_changed) { Change::Everything } else { Change::Texts(edited) }
    }

    /// Runs queries with the database attached, as `hir_ty` needs. Cancellation unwinds to here, with a
    /// `salsa::Cancelled` payload; other panics pass through.
    pub(crate) fn query<T>(&self, ask: impl FnOnce(&Database) -> T) -> Result<T, Cancelled> {
        self.db().query(ask)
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
        krate.transitive_deps(self.db()).into_iter().find_map(|krate| self.loaded.crates.gap(krate))
    }

    /// Whether std is the embedded one, which lacks many of the real one's items and impls.
    pub(crate) fn has_embedded_std(&self) -> bool {
        self.loaded.setup.std.is_embedded
    }
}
