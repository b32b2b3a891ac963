//! The thread that owns a workspace: it takes in changes, answers questions, and in quiet moments does its chores.

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use opaque_insight::{Cancelled, Notice, OpenError, Severity, Verification, Workspace};
use tower_lsp::lsp_types::Url;

use super::abilities::Abilities;
use super::document::{Document, detached_root};
use super::features;
use super::feedback::{Event, Feedback};
use super::mailbox::{Changes, Mailbox, Question, Work};
use super::saved::Saver;
use super::settings::Settings;
use super::view::View;
use super::watcher::Watcher;
use crate::text::{Sources, Unit};

/// The quiet before diagnostics: short enough to feel live, and long enough for a hover to go first.
const QUIET_BEFORE_DIAGNOSTICS: Duration = Duration::from_millis(30);
const QUIET_BEFORE_SAVING: Duration = Duration::from_millis(400);

/// What questions are put to: a loaded workspace, and the state of the editor that it reflects.
pub struct Analysis {
    pub workspace: Workspace,
    pub settings: Arc<Settings>,
    /// What rustc said about each file that it was asked about, since the last change.
    pub verified: HashMap<PathBuf, Verification>,
    pub saver: Saver,
    /// The open documents whose text the workspace has been given.
    documents: HashMap<Url, Document>,
    abilities: Arc<Abilities>,
}

impl Analysis {
    pub fn view<'a>(&'a self, document: &'a Document) -> View<'a> {
        let sources = Sources::of(&self.workspace);
        View { document, open_documents: &self.documents, sources, abilities: &self.abilities }
    }

    pub fn unit(&self) -> Unit {
        self.abilities.unit
    }

    pub fn is_current(&self, document: &Document) -> bool {
        self.documents.get(&document.uri).is_some_and(|known| known.revision == document.revision)
    }

    /// Gives the workspace exactly the texts of `wanted`, and tells which documents that changed.
    fn set_documents<'a>(&mut self, wanted: impl Iterator<Item = &'a Document>) -> Vec<Document> {
        let wanted = wanted.map(|document| (document.uri.clone(), document.clone())).collect();
        let given = std::mem::replace(&mut self.documents, wanted);
        let closed: Vec<_> = given.values().filter(|old| !self.documents.contains_key(&old.uri)).collect();
        for document in &closed {
            self.workspace.close(&document.path);
        }
        let mut changed: Vec<_> = closed.iter().copied().cloned().collect();
        for document in self.documents.values() {
            let is_new = given
                .get(&document.uri)
                .is_none_or(|old| (old.revision, &old.root) != (document.revision, &document.root));
            // One file can be open under two names, through a symbolic link.
            if is_new || closed.iter().any(|old| old.path == document.path) {
                self.workspace.set_text(&document.path, &document.text.contents());
                changed.push(document.clone());
            }
        }
        changed
    }
}

pub struct Worker {
    pub root: PathBuf,
    pub settings: Arc<Settings>,
    pub abilities: Arc<Abilities>,
    pub feedback: Feedback,
    pub watcher: Watcher,
}

impl Worker {
    /// Works until told to stop. The analysis is handed back, so that nobody need wait while it is freed.
    pub fn run(self, mailbox: &Mailbox, is_warm: &AtomicBool) -> Option<Analysis> {
        let mut shift = Shift {
            worker: self,
            mailbox,
            is_warm,
            open_documents: HashMap::new(),
            analysis: None,
            refusal: None,
            unchecked: Vec::new(),
            needs_refresh: false,
        };
        loop {
            match mailbox.next(shift.quiet_before_chore()) {
                Work::Changes(changes) if changes.stop => break,
                Work::Changes(changes) => shift.take_in(changes),
                Work::Question(question) => shift.answer(question),
                Work::Chore => shift.do_chore(),
            }
        }
        shift.worker.feedback.send(Event::Stopped(shift.worker.root.clone()));
        // Nothing comes after the order to stop, so nothing interrupts this.
        let _ = shift.save_answers();
        shift.analysis
    }
}

/// A worker at work.
struct Shift<'a> {
    worker: Worker,
    mailbox: &'a Mailbox,
    is_warm: &'a AtomicBool,
    /// Those of other projects too.
    open_documents: HashMap<Url, Document>,
    analysis: Option<Analysis>,
    /// Why there is no analysis.
    refusal: Option<Notice>,
    /// The documents whose diagnostics are out of date, the most recently edited last.
    unchecked: Vec<Document>,
    /// Whether lenses and hints may have changed in a way that the editor cannot know of.
    needs_refresh: bool,
}

impl Shift<'_> {
    fn take_in(&mut self, mut changes: Changes) {
        for (uri, document) in changes.documents.drain() {
            match document {
                Some(document) => self.open_documents.insert(uri, document),
                None => self.open_documents.remove(&uri),
            };
        }
        if let Some(settings) = &changes.settings {
            self.worker.settings = settings.clone();
        }
        if let Some(folders) = changes.watched_by_client.take() {
            self.worker.watcher.set_watched_by_client(folders);
            self.watch();
        }
        match survive(|| self.update(&changes)) {
            Some(Ok(())) => {}
            // What interrupts a load is itself a change, which will load again.
            Some(Err(Cancelled)) => self.analysis = None,
            None => self.refuse(Notice {
                severity: Severity::Error,
                message: format!("loading `{}` panicked", self.worker.root.display()),
                mend: Some("please report this, with the server's log".into()),
            }),
        }
    }

    fn update(&mut self, changes: &Changes) -> Result<(), Cancelled> {
        let files: Vec<PathBuf> = changes.files.iter().cloned().collect();
        self.worker.watcher.follow(&files);
        let mut affects_all = changes.reload || changes.settings.is_some() || !files.is_empty();
        match self.analysis.as_mut().filter(|_| !changes.reload) {
            Some(analysis) => {
                if analysis.settings.options != self.worker.settings.options {
                    analysis.workspace.set_options(self.worker.settings.options.clone())?;
                    analysis.verified.clear();
                }
                analysis.settings = self.worker.settings.clone();
                if !files.is_empty() {
                    analysis.workspace.files_changed(&files)?;
                }
                // Saving an open file changes no text.
                if files.iter().any(|file| !analysis.documents.values().any(|open| open.path == *file)) {
                    analysis.verified.clear();
                }
            }
            None if self.refusal.is_some() && !affects_all => return Ok(()),
            None => {
                affects_all = true;
                self.load()?;
            }
        }
        let Some(analysis) = &mut self.analysis else { return Ok(()) };
        let is_own = |document: &&Document| document.root == self.worker.root;
        let was_edited =
            |old: &Document| self.open_documents.get(&old.uri).is_none_or(|new| new.revision != old.revision);
        if analysis.documents.values().any(was_edited) {
            analysis.verified.clear();
        }
        // A file of another project may turn out to be in a dependency that is not loaded yet.
        let changed =
            analysis.set_documents(self.open_documents.values().filter(|open| is_own(open) || open.is_file()));
        let is_loaded = |path: &Path| analysis.workspace.status().folders.iter().any(|folder| path.starts_with(folder));
        if affects_all || changed.iter().any(|document| is_own(&document) || is_loaded(&document.path)) {
            analysis.saver.inputs_changed();
            self.unchecked = self.open_documents.values().filter(is_own).cloned().collect();
            self.unchecked.sort_by_key(|document| document.revision);
            // An editor asks again by itself for the document that it has edited.
            self.needs_refresh |= affects_all || analysis.documents.len() > 1;
        }
        if self.unchecked.is_empty() {
            self.report_ready();
        }
        Ok(())
    }

    /// Watches the folders of the packages that are loaded so far, and those of loose files.
    fn watch(&mut self) {
        let Some(analysis) = &self.analysis else { return };
        let Worker { root, watcher, .. } = &mut self.worker;
        let own_files =
            self.open_documents.values().filter(|open| open.root == *root && open.is_file() && !open.is_library);
        let folders = analysis.workspace.status().folders;
        watcher.watch(folders.iter().map(PathBuf::as_path), own_files.filter_map(|open| open.path.parent()));
    }

    fn load(&mut self) -> Result<(), Cancelled> {
        (self.analysis, self.refusal) = (None, None);
        self.is_warm.store(false, Ordering::Relaxed);
        let Worker { root, settings, abilities, feedback, watcher } = &mut self.worker;
        if *root == detached_root() {
            // If this fails, opening it says why.
            let _ = std::fs::create_dir_all(&*root);
        } else {
            // Before anything is read, so that no change is missed.
            watcher.watch([root.as_path()].into_iter(), std::iter::empty());
        }
        let (reporter, loading) = (feedback.clone(), root.clone());
        let progress = Arc::new(move |work: &str| reporter.send(Event::Loading(loading.clone(), work.to_owned())));
        progress("opening the workspace");
        match Workspace::open(root, settings.options.clone(), self.mailbox.cancel_switch(), progress.clone()) {
            Ok(workspace) => {
                progress("resolving names");
                self.analysis = Some(Analysis {
                    workspace,
                    settings: settings.clone(),
                    verified: HashMap::new(),
                    saver: Saver::new(root),
                    documents: HashMap::new(),
                    abilities: abilities.clone(),
                });
            }
            Err(OpenError::Cancelled) => return Err(Cancelled),
            Err(OpenError::Refused(notice)) => self.refuse(notice),
        }
        Ok(())
    }

    fn refuse(&mut self, notice: Notice) {
        let Worker { root, feedback, .. } = &self.worker;
        for document in self.open_documents.values().filter(|open| open.root == *root) {
            feedback.send(Event::Diagnostics(document.clone(), Vec::new()));
        }
        feedback.send(Event::Ready { root: root.clone(), solver: None, notices: vec![notice.clone()] });
        (self.analysis, self.refusal) = (None, Some(notice));
        self.unchecked.clear();
    }

    fn answer(&mut self, mut question: Question) {
        if survive(|| (question.answer)(self.analysis.as_mut())) == Some(Err(Cancelled)) {
            return self.mailbox.put_back(question);
        }
        // Answering may have loaded more crates, or met trouble.
        if self.unchecked.is_empty() { self.report_ready() } else { self.watch() }
    }

    fn quiet_before_chore(&self) -> Option<Duration> {
        let analysis = self.analysis.as_ref()?;
        if !self.unchecked.is_empty() {
            return Some(QUIET_BEFORE_DIAGNOSTICS);
        }
        analysis.saver.is_due().then_some(QUIET_BEFORE_SAVING)
    }

    fn do_chore(&mut self) {
        // An interrupted chore is still due.
        let _ = if self.unchecked.is_empty() { self.save_answers() } else { self.check_documents() };
    }

    fn check_documents(&mut self) -> Result<(), Cancelled> {
        let Some(analysis) = &mut self.analysis else { return Ok(()) };
        while let Some(document) = self.unchecked.last() {
            let diagnostics = survive(|| features::diagnostics(analysis, document)).transpose()?.unwrap_or_default();
            self.worker.feedback.send(Event::Diagnostics(document.clone(), diagnostics));
            self.unchecked.pop();
        }
        self.report_ready();
        Ok(())
    }

    fn report_ready(&mut self) {
        self.watch();
        let Some(analysis) = &self.analysis else { return };
        let Worker { root, feedback, .. } = &self.worker;
        let status = analysis.workspace.status();
        self.is_warm.store(true, Ordering::Relaxed);
        feedback.send(Event::Ready { root: root.clone(), solver: Some(status.solver), notices: status.notices });
        if std::mem::take(&mut self.needs_refresh) {
            feedback.send(Event::Refresh);
        }
    }

    fn save_answers(&mut self) -> Result<(), Cancelled> {
        let Some(Analysis { workspace, settings, saver, documents, .. }) = &mut self.analysis else { return Ok(()) };
        let own = documents.values().filter(|open| open.root == self.worker.root);
        survive(|| saver.save(workspace, own, settings)).unwrap_or(Ok(()))
    }
}

/// `None` if `work` panicked. The panic hook has logged it.
fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}
