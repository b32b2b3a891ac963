//! The thread that owns a workspace: it takes in changes, answers questions, and in quiet moments does its chores.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use opaque_insight::{Cancelled, Notice, OpenError, Severity, Workspace};
use tower_lsp::lsp_types::{Range, Url};

use super::abilities::Abilities;
use super::analysis::{Analysis, survive};
use super::checks::Chore;
use super::diagnostics::diagnostic;
use super::document::{Document, detached_root};
use super::feedback::{Event, Feedback};
use super::mailbox::{Changes, Mailbox, Question, Work};
use super::settings::Settings;
use super::watcher::Watcher;
use crate::allocator;

/// The quiet before diagnostics: short enough to feel live, and long enough for a hover to go first.
const QUIET_BEFORE_DIAGNOSTICS: Duration = Duration::from_millis(30);
const QUIET_BEFORE_SAVING: Duration = Duration::from_millis(400);
/// Checking every file may take seconds, so it waits for a pause in the typing.
const QUIET_BEFORE_SWEEP: Duration = Duration::from_millis(1000);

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
        let mut running = RunningWorker {
            worker: self,
            mailbox,
            is_warm,
            open_documents: HashMap::new(),
            analysis: None,
            refusal: None,
            needs_refresh: false,
            needs_trim: false,
        };
        loop {
            match mailbox.next(running.quiet_before_chore()) {
                Work::Changes(changes) if changes.stop => break,
                Work::Changes(changes) => running.take_in(changes),
                Work::Question(question) => running.answer(question),
                Work::Chore => running.do_chore(),
            }
        }
        running.worker.feedback.send(Event::Stopped(running.worker.root.clone()));
        // Nothing comes after the order to stop, so nothing interrupts this.
        let _ = running.save_answers();
        running.analysis
    }
}

struct RunningWorker<'a> {
    worker: Worker,
    mailbox: &'a Mailbox,
    is_warm: &'a AtomicBool,
    /// Those of other projects too.
    open_documents: HashMap<Url, Document>,
    analysis: Option<Analysis>,
    /// Why there is no analysis.
    refusal: Option<Notice>,
    /// Whether lenses and hints may have changed in a way that the editor cannot know of.
    needs_refresh: bool,
    /// Whether a sweep has left memory to give back.
    needs_trim: bool,
}

impl RunningWorker<'_> {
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
        match survive(|| self.update(&changes)) {
            Some(Ok(())) => {}
            // What interrupts a load is itself a change, which will load again.
            Some(Err(Cancelled)) => self.unload(),
            None => self.refuse(Notice {
                severity: Severity::Error,
                message: format!("loading `{}` panicked", self.worker.root.display()),
                help: Some("please report this, with the server's log".into()),
                span: None,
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
            analysis.check_again();
            // An editor asks again by itself for the document that it has edited.
            self.needs_refresh |= affects_all || analysis.documents.len() > 1;
        }
        if !self.has_urgent_checks() {
            self.tell_news();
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
        watcher.watch_inputs(analysis.workspace.inputs());
    }

    fn load(&mut self) -> Result<(), Cancelled> {
        self.unload();
        self.refusal = None;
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
                self.analysis = Some(Analysis::new(workspace, root, settings.clone(), abilities.clone()));
            }
            Err(OpenError::Cancelled) => return Err(Cancelled),
            Err(OpenError::Refused(notice)) => self.refuse(notice),
        }
        Ok(())
    }

    /// What closed files show is taken back, since the next analysis will not know of it.
    fn unload(&mut self) {
        self.analysis = None;
        self.worker.feedback.send(Event::Unloaded(self.worker.root.clone()));
    }

    fn refuse(&mut self, notice: Notice) {
        self.unload();
        let Worker { root, feedback, .. } = &self.worker;
        let message = format!("this file is not checked: {}", notice.message);
        let unchecked = diagnostic(Range::default(), Severity::Warning, None, &message);
        for document in self.open_documents.values().filter(|open| open.root == *root) {
            feedback.send(Event::Diagnostics(document.clone(), vec![unchecked.clone()]));
        }
        feedback.send(Event::Ready {
            root: root.clone(),
            solver: None,
            notices: vec![notice.clone()],
            coverage: Default::default(),
        });
        self.refusal = Some(notice);
    }

    fn answer(&mut self, mut question: Question) {
        if survive(|| (question.answer)(self.analysis.as_mut())) == Some(Err(Cancelled)) {
            return self.mailbox.put_back(question);
        }
        // Answering may have loaded more crates, or met trouble.
        if self.has_urgent_checks() { self.watch() } else { self.report_ready() }
    }

    fn has_urgent_checks(&self) -> bool {
        self.analysis.as_ref().is_some_and(|analysis| analysis.checks.has_urgent_work())
    }

    fn quiet_before_chore(&self) -> Option<Duration> {
        let analysis = self.analysis.as_ref()?;
        match analysis.checks.next() {
            Some(Chore::Check(_) | Chore::CheckClosed(_) | Chore::FindDependents) => Some(QUIET_BEFORE_DIAGNOSTICS),
            _ if analysis.saver.is_due() => Some(QUIET_BEFORE_SAVING),
            Some(Chore::BeginSweep) => Some(QUIET_BEFORE_SWEEP),
            None => (self.needs_trim || analysis.workspace.has_unsaved_interfaces()).then_some(QUIET_BEFORE_SWEEP),
        }
    }

    fn do_chore(&mut self) {
        // An interrupted chore is still due.
        let _ = if self.quiet_before_chore() == Some(QUIET_BEFORE_SAVING) {
            self.save_answers()
        } else if self.analysis.as_ref().is_some_and(|it| it.checks.next().is_none()) {
            self.tidy_up()
        } else {
            self.check_files()
        };
    }

    fn tidy_up(&mut self) -> Result<(), Cancelled> {
        let Some(Analysis { workspace, .. }) = &mut self.analysis else { return Ok(()) };
        workspace.save_interfaces()?;
        workspace.trim()?;
        allocator::release_free_memory();
        self.needs_trim = false;
        Ok(())
    }

    /// Goes on until a sweep is next, which has a quiet of its own to wait for.
    fn check_files(&mut self) -> Result<(), Cancelled> {
        let mut may_sweep = true;
        while let Some(analysis) = &mut self.analysis
            && let Some(chore) = analysis.checks.next().filter(|chore| may_sweep || *chore != Chore::BeginSweep)
        {
            let was_urgent = analysis.checks.has_urgent_work();
            self.needs_trim |= chore == Chore::BeginSweep;
            analysis.do_check(chore)?;
            self.tell_news();
            if was_urgent && !self.has_urgent_checks() {
                self.report_ready();
            }
            self.mailbox.yield_if_interrupted()?;
            may_sweep = false;
        }
        self.report_ready();
        Ok(())
    }

    fn tell_news(&mut self) {
        let news = self.analysis.iter_mut().flat_map(Analysis::take_news);
        news.for_each(|event| self.worker.feedback.send(event));
    }

    fn report_ready(&mut self) {
        self.watch();
        let Some(analysis) = &self.analysis else { return };
        let Worker { root, feedback, watcher, .. } = &self.worker;
        let status = analysis.workspace.status();
        self.is_warm.store(true, Ordering::Relaxed);
        feedback.send(Event::Ready {
            root: root.clone(),
            solver: Some(status.solver),
            notices: status.notices.into_iter().chain(watcher.failure.clone()).collect(),
            coverage: analysis.checks.coverage(),
        });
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
