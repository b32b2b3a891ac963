//! The questions a user can ask.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opaque_frontend::{Focus, LoadError, LoadNotice, Project};
use opaque_project::{Context, Revision};
use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, active_solver};
use crate::api::{self, Share, compare};
use crate::problems::merged;
use crate::session::files::Scope;
use crate::session::{Session, parts};
use crate::verify::rustc::Failure;
use crate::{
    Api, ApiComparison, ApiReport, Cancel, Cancelled, CheckedFile, Compilation, Coverage, DefiningUse, Explanation,
    Fingerprint, Fix, FutureQuery, Futures, Hover, InlayHint, Input, Lens, LiveRange, OnProgress, Opaque, Options,
    Problem, Severity, Solver, Span, Verification, awaits, dependents, hover, inside, levels, navigate, verify,
};

/// A loaded Cargo workspace, or a set of files that no package includes.
///
/// It is synchronous, has one owner, and stays on the thread that opened it, which needs [`Self::STACK_SIZE`].
/// Work is done on demand and remembered until an input changes.
///
/// Paths are absolute, with symbolic links resolved, both ways. An unknown path or an offset outside the text gives
/// an empty answer. A panic while analysing one body makes that body unknown; no method panics.
pub struct Workspace {
    session: Session,
    progress: OnProgress,
    path: PathBuf,
    /// As they were given. The session has them with the project's own settings.
    options: Options,
    bad_settings: Vec<LoadNotice>,
}

impl Workspace {
    /// The stack that the owning thread needs, in bytes.
    pub const STACK_SIZE: usize = parts::STACK_SIZE;

    /// The folder of the Cargo workspace that `path` lies in, if any. Reads manifests, and loads nothing.
    pub fn root_of(path: &Path) -> Option<PathBuf> {
        Project::root_of(path)
    }

    /// Loads a source file, a package or a workspace (its folder or its `Cargo.toml`). Any other folder gives an
    /// empty workspace, for [`Self::set_text`] to add files to.
    ///
    /// Trouble that leaves something to work with, a broken manifest included, goes to [`Status::notices`].
    /// `progress` is also called by later reloads and by [`Self::verify`].
    pub fn open(path: &Path, options: Options, cancel: Cancel, progress: OnProgress) -> Result<Self, OpenError> {
        let (merged, bad_settings) = options.with_project_settings(path);
        let project = Project::open(path, merged.for_loading(), cancel, progress.clone())?;
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let session = Session::new(project, merged, folder);
        Ok(Self { session, progress, path: path.to_owned(), options, bad_settings })
    }

    /// Overrides a file with an editor's text. The file need not exist. If no crate includes it, it is a crate of
    /// its own for as long as it is open. Cheap: it analyses nothing.
    pub fn set_text(&mut self, path: &Path, text: &str) {
        self.session.project.set_text(path, text);
    }

    /// Goes back to what is on disk.
    pub fn close(&mut self, path: &Path) {
        self.session.project.close(path);
    }

    pub fn is_overridden(&self, path: &Path) -> bool {
        self.session.project.is_overridden(path)
    }

    /// Reads the files that were closed now, and not when the next question comes.
    pub fn catch_up(&mut self) -> Result<(), Cancelled> {
        self.session.project.catch_up()
    }

    /// Whether a file is a part of what was opened, and not one that a link or a dependency leads out to.
    pub fn contains(&self, path: &Path) -> bool {
        match Self::root_of(&self.session.folder) {
            Some(root) => path.starts_with(root),
            None => path.starts_with(&self.session.folder) || self.is_overridden(path),
        }
    }

    /// Takes note of files or folders that were created, changed or deleted, and reloads if a manifest, a lock
    /// file, Cargo's configuration, a build script or a proc macro changed. Irrelevant paths are ignored.
    /// Texts given to [`Self::set_text`] stay.
    pub fn files_changed(&mut self, paths: &[PathBuf]) -> Result<(), Cancelled> {
        self.session.project.files_changed(paths);
        self.set_options(self.options.clone())
    }

    /// Changes the options, and reloads only if that is needed. Texts given to [`Self::set_text`] stay.
    pub fn set_options(&mut self, options: Options) -> Result<(), Cancelled> {
        (self.session.options, self.bad_settings) = options.with_project_settings(&self.path);
        self.options = options;
        self.session.project.set_options(self.session.options.for_loading())
    }

    /// What was loaded and what went wrong, as of now: a proc-macro server can die at any time. Cheap.
    pub fn status(&self) -> Status {
        let project = &self.session.project;
        let notices = project.notices().into_iter().chain(self.bad_settings.clone()).map(Notice::from).collect();
        Status { solver: active_solver(&self.session.options, project), notices, folders: project.folders() }
    }

    /// The local files and folders that were read or looked for so far. Changes to them matter, whatever their names.
    pub fn inputs(&self) -> Vec<Input> {
        self.session.project.local_inputs()
    }

    /// The text that spans in `path` refer to, for any file that an answer names (std and dependencies too).
    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        self.session.project.text(path)
    }

    /// The source files of [`Scope::Target`], sorted.
    pub fn files(&mut self) -> Result<Vec<PathBuf>, Cancelled> {
        self.session.project.files()
    }

    pub fn has_unsaved_interfaces(&self) -> bool {
        self.session.project.has_unsaved_interfaces()
    }

    /// Saves what lets later runs skip most of the libraries that were loaded so far. Slow, the first time. It also prunes the
    /// cache folder.
    pub fn save_interfaces(&mut self) -> Result<(), Cancelled> {
        self.session.project.save_interfaces()?;
        opaque_project::cache::prune_if_due(&self.options.cache_folder());
        Ok(())
    }

    /// Frees what only long work needs. No answer is lost.
    pub fn trim(&mut self) -> Result<(), Cancelled> {
        self.session.trim()
    }

    /// What the present answers depend on. `None` if they must not be saved: a text differs from its file, or
    /// loading failed in a way that may not happen again.
    pub fn fingerprint(&mut self) -> Option<Fingerprint> {
        Some(Fingerprint::new(self.session.project.inputs()?, self.session.options.clone()))
    }

    /// Every opaque type, under the active solver, in order of path and position.
    pub fn reveal(&mut self, scope: Scope<'_>) -> Result<Vec<Opaque>, Cancelled> {
        self.session.reveal(scope, None)
    }

    /// Those of the items in [`Scope::Target`] whose path ends with these segments.
    pub fn reveal_items(&mut self, path: &str) -> Result<Vec<Opaque>, Cancelled> {
        self.session.reveal(Scope::Target, Some(path))
    }

    /// The futures of [`Scope::Target`], the largest first.
    pub fn futures(&mut self, query: FutureQuery<'_>) -> Result<Futures, Cancelled> {
        self.session.futures(query)
    }

    /// The future that is named at `offset`, or else the one around it, with its tree.
    pub fn future_at(&mut self, path: &Path, offset: usize) -> Result<Futures, Cancelled> {
        self.session.ask(Focus::Offset(path, offset), |cx| inside::at(cx, path, offset))
    }

    /// The awaits that the local at `offset` lives across, if there are any.
    pub fn live_range(&mut self, path: &Path, offset: usize) -> Result<Option<LiveRange>, Cancelled> {
        self.session.ask(Focus::Offset(path, offset), |cx| awaits::live_range(cx, path, offset))
    }

    /// The awaits in `range`, each with the bytes that are held there.
    pub fn bytes_at_awaits(&mut self, path: &Path, range: Range<usize>) -> Result<Vec<(Span, u64)>, Cancelled> {
        self.session.ask(Focus::File(path), |cx| awaits::bytes_in(cx, path, range))
    }

    /// Every problem that involves an opaque type, in order of path and position. A file past a limit, or not in
    /// UTF-8, has one problem that says so.
    pub fn problems(&mut self, scope: Scope<'_>) -> Result<Vec<Problem>, Cancelled> {
        self.session.problems_of(scope)
    }

    /// As [`Self::problems`], with how much of the code was understood.
    pub fn check(&mut self, scope: Scope<'_>) -> Result<(Vec<Problem>, Coverage), Cancelled> {
        let (focus, files) = self.session.files_of(scope)?;
        if matches!(scope, Scope::Target) && files == [self.path.clone()] {
            self.find_includers(&files[0])?;
        }
        let (checked, ending) = self.session.check(focus, &files);
        let coverage = Coverage {
            checked: checked.iter().map(|file| file.coverage.checked).sum(),
            skipped: checked.iter().flat_map(|file| file.coverage.skipped.clone()).collect(),
        };
        ending.map(|()| (merged(checked.into_iter().flat_map(|file| file.problems)), coverage))
    }

    /// Looks for all the crates that include a file, so that from now on it is checked in each. Without this,
    /// [`Scope::File`] means the first. Slow: it loads [`Scope::Target`]. Returns whether the file's problems may change.
    pub fn find_includers(&mut self, path: &Path) -> Result<bool, Cancelled> {
        self.session.find_includers(path)
    }

    /// Checks some files of [`Scope::Target`]. Unlike [`Scope::File`], this loads no tests for them. If it is
    /// cancelled, it gives those that were done.
    pub fn check_in_targets(&mut self, files: &[PathBuf]) -> (Vec<CheckedFile>, Result<(), Cancelled>) {
        self.session.check(Focus::Targets, files)
    }

    /// The files of [`Scope::Target`] whose problems these edits are likely to have changed, nearest first. It goes by
    /// names, so it misses a caller that a macro spells.
    pub fn dependent_files(&mut self, edited: &[Span]) -> Result<Vec<PathBuf>, Cancelled> {
        self.session.ask(Focus::Targets, |cx| dependents::files(cx, edited))
    }

    /// The comment that allows a problem, if it can be allowed.
    pub fn allowance(&mut self, problem: &Problem) -> Result<Option<Fix>, Cancelled> {
        self.session.ask(Focus::File(&problem.span.path), |cx| levels::allowance(cx, problem))
    }

    /// Puts a question of the caller's own. If that panics, the answer is the default.
    pub fn ask<T: Default>(
        &mut self,
        focus: Focus<'_>,
        question: impl FnOnce(&Analysis<'_>) -> T,
    ) -> Result<T, Cancelled> {
        self.session.ask(focus, question)
    }

    /// The opaque written at `offset` (`impl Trait`, an alias's name, `async`), or the opaques in the type of the
    /// call, variable, field or parameter there.
    pub fn hover(&mut self, path: &Path, offset: usize) -> Result<Option<Hover>, Cancelled> {
        self.session.ask(Focus::Offset(path, offset), |cx| hover::at(cx, path, offset))
    }

    /// One lens for each opaque, and one for each item that defines an alias.
    pub fn lenses(&mut self, path: &Path) -> Result<Vec<Lens>, Cancelled> {
        self.session.ask(Focus::File(path), |cx| navigate::lenses(cx, path))
    }

    /// One lens for each `async fn` whose future has a known size.
    pub fn size_lenses(&mut self, path: &Path) -> Result<Vec<Lens>, Cancelled> {
        self.session.ask(Focus::File(path), |cx| navigate::size_lenses(cx, path))
    }

    /// The defining uses of the opaques that [`Self::hover`] finds at `offset`.
    pub fn defining_uses(&mut self, path: &Path, offset: usize) -> Result<Vec<DefiningUse>, Cancelled> {
        self.session.ask(Focus::Offset(path, offset), |cx| navigate::defining_uses_at(cx, path, offset))
    }

    /// Where the hidden types of the opaques that [`Self::hover`] finds at `offset` are defined, outermost first.
    pub fn hidden_type_definitions(&mut self, path: &Path, offset: usize) -> Result<Vec<Span>, Cancelled> {
        self.session.ask(Focus::Offset(path, offset), |cx| navigate::hidden_type_definitions(cx, path, offset))
    }

    /// The known hidden types of the opaques written in `range`.
    pub fn inlay_hints(&mut self, path: &Path, range: Range<usize>) -> Result<Vec<InlayHint>, Cancelled> {
        self.session.ask(Focus::File(path), |cx| navigate::inlay_hints(cx, path, range))
    }

    /// How the solvers treated the problem at `offset`, or one with a guilty line there, or the opaque there, or else
    /// those of the item around it. Guilty lines are those of this file's problems, and of those in `suspects`. Without
    /// [`Options::compare_solvers`], only the active solver.
    pub fn explain(
        &mut self,
        path: &Path,
        offset: usize,
        suspects: &[PathBuf],
    ) -> Result<Option<Explanation>, Cancelled> {
        self.session.explain(path, offset, suspects)
    }

    /// What other crates can rely on, in the selected libraries. `None` after a panic.
    pub fn api(&mut self) -> Result<Option<ApiReport>, Cancelled> {
        let shares = Vec::from_iter((0..parts::threads()).map(|nth| Share { nth, of: parts::threads() }));
        let reports = self
            .session
            .ask_in_parts(Focus::Targets, &shares, |cx, &share| api::stretches(cx, share))
            .unless_cancelled()?;
        Ok(reports.into_iter().collect::<Option<Vec<_>>>().map(api::joined))
    }

    /// The same project at a git revision, ready to be opened. It must outlive the workspace that is opened on it.
    pub fn revision(&mut self, name: &str, cancel: Cancel) -> Result<Revision, OpenError> {
        // Loading writes the lock file, which the revision may have to share.
        self.files().map_err(|_| OpenError::Cancelled)?;
        let context = Context { options: self.options.clone(), cancel, progress: self.progress.clone() };
        Ok(Revision::of(&self.path, name, &context)?)
    }

    /// What has changed for the callers of `before`. `None` after a panic.
    pub fn compare_api(&mut self, before: &Api) -> Result<Option<ApiComparison>, Cancelled> {
        self.session.ask(Focus::Targets, |cx| Some(compare::with_snapshot(cx, before)))
    }

    /// Asks the project's rustc about the files as they are on disk. Slow. The workspace keeps nothing of it: no
    /// other method ever gives an answer of rustc's. The inner error says why rustc could not be asked.
    pub fn verify(&mut self, scope: Scope<'_>) -> Result<Result<Verification, Notice>, Cancelled> {
        or_notice(verify::compare(&mut self.session, scope, &self.progress))
    }

    /// Has the project's rustc check the files of [`Scope::Target`] as they are on disk, as `cargo check` would.
    pub fn compile(&mut self) -> Result<Result<Compilation, Notice>, Cancelled> {
        or_notice(verify::compile(&mut self.session, &self.progress))
    }
}

fn or_notice<T>(answer: Result<T, Failure>) -> Result<Result<T, Notice>, Cancelled> {
    match answer {
        Ok(answer) => Ok(Ok(answer)),
        Err(Failure::Cancelled) => Err(Cancelled),
        Err(Failure::Refused(notice)) => Ok(Err(Notice { severity: Severity::Error, ..notice.into() })),
    }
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
    pub help: Option<String>,
    /// Where in a manifest the fault is.
    pub span: Option<Span>,
}

impl From<LoadNotice> for Notice {
    fn from(LoadNotice { is_error, message, help, place }: LoadNotice) -> Self {
        let span = place.map(|(path, offset)| Span { path, range: offset..offset });
        Self { severity: if is_error { Severity::Error } else { Severity::Warning }, message, help, span }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OpenError {
    Cancelled,
    /// There is nothing to analyse: the path is missing, say, or names a file that is not UTF-8.
    Refused(Notice),
}

impl From<LoadError> for OpenError {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Cancelled => Self::Cancelled,
            LoadError::Refused(notice) => Self::Refused(notice.into()),
        }
    }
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
