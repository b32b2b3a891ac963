//! A loaded workspace, and what the server knows beside it.

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opaque_insight::{
    Cancelled, CheckedFile, Coverage, Explanation, Problem, Scope, Span, Verification, Workspace, manifest,
};
use tower_lsp::lsp_types::{Diagnostic, Url};

use super::abilities::Abilities;
use super::bodies::Bodies;
use super::checks::{Checks, Chore};
use super::diagnostics;
use super::document::{Document, detached_root};
use super::feedback::Event;
use super::saved::Saver;
use super::settings::Settings;
use super::view::View;
use crate::text::{Sources, Unit};

/// What questions are put to: a loaded workspace, and the state of the editor that it reflects.
pub struct Analysis {
    pub workspace: Workspace,
    pub settings: Arc<Settings>,
    /// What rustc said about each file that it was asked about, since the last change.
    pub verified: HashMap<PathBuf, Verification>,
    pub saver: Saver,
    pub checks: Checks,
    /// The problems whose fixes have been tried, since the last change.
    pub tried: Vec<Problem>,
    /// The open documents whose text the workspace has been given.
    pub documents: HashMap<Url, Document>,
    /// A document of this project that is or was open. Other files are named to the editor as that was.
    last_own_document: Option<Document>,
    root: PathBuf,
    abilities: Arc<Abilities>,
}

impl Analysis {
    pub fn new(workspace: Workspace, root: &Path, settings: Arc<Settings>, abilities: Arc<Abilities>) -> Self {
        let (verified, checks, tried, documents, last_own_document) = Default::default();
        let (saver, root) = (Saver::new(root), root.to_owned());
        Self { workspace, settings, verified, saver, checks, tried, documents, last_own_document, root, abilities }
    }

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
    pub fn set_documents<'a>(&mut self, wanted: impl Iterator<Item = &'a Document>) -> Vec<Document> {
        let wanted = wanted.map(|document| (document.uri.clone(), document.clone())).collect();
        let given = std::mem::replace(&mut self.documents, wanted);
        let closed: Vec<_> = given.values().filter(|old| !self.documents.contains_key(&old.uri)).collect();
        for document in &closed {
            self.checks.note_edit(&document.path, document.text.contents().into());
            self.workspace.close(&document.path);
        }
        let mut changed: Vec<_> = closed.iter().copied().cloned().collect();
        for document in self.documents.values() {
            let is_new = given
                .get(&document.uri)
                .is_none_or(|old| (old.revision, &old.root) != (document.revision, &document.root));
            // One file can be open under two names, through a symbolic link.
            if is_new || closed.iter().any(|old| old.path == document.path) {
                self.checks.note_edit(&document.path, self.workspace.text(&document.path).unwrap_or_default());
                self.workspace.set_text(&document.path, &document.text.contents());
                changed.push(document.clone());
            }
        }
        changed
    }

    /// Takes every diagnostic to be out of date.
    pub fn check_again(&mut self) {
        let mut own: Vec<&Document> = self.documents.values().filter(|open| open.root == self.root).collect();
        own.sort_by_key(|document| std::cmp::Reverse(document.revision));
        let in_package = own.iter().find(|document| !document.is_library).or(own.first());
        self.last_own_document = in_package.copied().cloned().or(self.last_own_document.take());
        self.checks.start_over(&Vec::from_iter(own.iter().map(|open| open.path.clone())), self.checks_closed_files());
        self.tried.clear();
    }

    pub fn do_check(&mut self, chore: Chore) -> Result<(), Cancelled> {
        match chore {
            Chore::Check(path) => {
                let panicked = || Ok((vec![Problem::of_panic(&path)], Coverage::default()));
                let (problems, coverage) = survive(|| self.check(&path)).unwrap_or_else(panicked)?;
                self.record(CheckedFile { path, problems, coverage });
            }
            Chore::CheckClosed(paths) => {
                let (checked, ending) = self.workspace.check_in_targets(&paths);
                checked.into_iter().for_each(|file| self.record(file));
                ending?;
            }
            Chore::FindDependents => {
                let edits = self.checks.edits(|path| self.workspace.text(path));
                let edits: Vec<Span> = edits.into_iter().map(|(path, range)| Span { path, range }).collect();
                let mut files = if edits.is_empty() { Vec::new() } else { self.workspace.dependent_files(&edits)? };
                files.retain(|path| self.own_documents(path).next().is_none());
                self.checks.set_dependents(files);
            }
            Chore::BeginSweep => {
                self.find_includers()?;
                let closed_too = self.checks_closed_files();
                let files = closed_too.then(|| survive(|| self.workspace.files())).flatten();
                let mut files = files.transpose()?.unwrap_or_default();
                files.retain(|path| self.own_documents(path).next().is_none());
                self.checks.begin_sweep(files, &Vec::from_iter(self.documents.values().map(|open| open.path.clone())));
            }
        }
        Ok(())
    }

    /// An open file is first checked in one crate, since finding the others loads the whole workspace.
    fn find_includers(&mut self) -> Result<(), Cancelled> {
        let is_checked = |open: &&Document| open.root == self.root && !open.is_library && self.settings.diagnostics;
        let paths = Vec::from_iter(self.documents.values().filter(is_checked).map(|open| open.path.clone()));
        for path in paths.into_iter().filter(|_| self.root != detached_root()) {
            if survive(|| self.workspace.find_includers(&path)).transpose()? == Some(true) {
                self.checks.check_soon(path);
            }
        }
        Ok(())
    }

    fn record(&mut self, CheckedFile { path, mut problems, coverage }: CheckedFile) {
        problems.retain(|problem| problem.span.path == path || problem.span.path.ends_with(manifest::NAME));
        let found = survive(|| self.placed(&path, &problems));
        let found = found.unwrap_or_else(|| self.placed(&path, &[Problem::of_panic(&path)]));
        let bodies = Bodies::of_file(&coverage, self.view_for(&path));
        self.checks.record_coverage(&path, bodies);
        self.checks.record(&path, found);
    }

    /// The problems that the user is shown in a file.
    pub fn problems(&mut self, path: &Path) -> Result<Vec<Problem>, Cancelled> {
        Ok(self.check(path)?.0.into_iter().filter(|problem| problem.span.path == path).collect())
    }

    pub fn explain(&mut self, path: &Path, offset: usize) -> Result<Option<Explanation>, Cancelled> {
        let mut suspects = self.checks.blaming(path);
        // Until every file is checked, more may turn out to blame this one.
        if self.checks.next().is_some() || !self.checks_closed_files() {
            suspects.extend(self.workspace.dependent_files(&[Span { path: path.to_owned(), range: offset..offset }])?);
        }
        self.workspace.explain(path, offset, &suspects)
    }

    fn check(&mut self, path: &Path) -> Result<(Vec<Problem>, Coverage), Cancelled> {
        let is_library = self.own_documents(path).next().map(|open| open.is_library);
        match is_library {
            Some(false) if self.settings.diagnostics => self.workspace.check(Scope::File(path)),
            None if self.checks_closed_files() => {
                let (mut checked, ending) = self.workspace.check_in_targets(&[path.to_owned()]);
                ending.map(|()| checked.pop().map(|file| (file.problems, file.coverage)).unwrap_or_default())
            }
            _ => Ok(Default::default()),
        }
    }

    /// What the editor has yet to be told about this project's files.
    pub fn take_news(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        for (path, diagnostics) in self.checks.take_news() {
            let open: Vec<&Document> = self.own_documents(&path).collect();
            events.extend(open.iter().map(|&document| Event::Diagnostics(document.clone(), diagnostics.clone())));
            if let (Some(anchor), true) = (&self.last_own_document, open.is_empty()) {
                let is_own = || self.checks_closed_files() && Workspace::root_of(&path).as_ref() == Some(&self.root);
                let diagnostics = Some(diagnostics).filter(|it| !it.is_empty() && is_own());
                let shown = diagnostics.and_then(|diagnostics| Some((self.view(anchor).file(&path)?.0, diagnostics)));
                events.push(Event::OfClosedFile { root: self.root.clone(), path, shown });
            }
        }
        events
    }

    /// The diagnostics that come of checking a file, each beside the file that it stands in.
    fn placed(&self, checked: &Path, problems: &[Problem]) -> Vec<(PathBuf, Diagnostic)> {
        let Some(view) = self.view_for(checked) else { return Vec::new() };
        let mut placed: Vec<_> = problems.iter().flat_map(|problem| diagnostics::of_problem(problem, &view)).collect();
        if let Some(verification) = self.verified.get(checked) {
            let active = self.workspace.status().solver;
            let errors = verification.verdicts.iter().filter(|it| it.solver == active).flat_map(|it| &it.rustc);
            let of_rustc = errors.filter_map(|error| diagnostics::of_rustc(error, &verification.rustc, &view));
            let is_news = |(span, new): &(&Span, Diagnostic)| {
                !placed.iter().any(|(at, ours)| {
                    at.path == span.path && (&ours.code, ours.range.start.line) == (&new.code, new.range.start.line)
                })
            };
            placed.extend(of_rustc.filter(is_news).collect::<Vec<_>>());
        }
        placed.into_iter().map(|(span, diagnostic)| (span.path.clone(), diagnostic)).collect()
    }

    /// The file need not be open.
    fn view_for(&self, path: &Path) -> Option<View<'_>> {
        Some(self.view(self.own_documents(path).next().or(self.last_own_document.as_ref())?))
    }

    fn own_documents(&self, path: &Path) -> impl Iterator<Item = &Document> {
        self.documents.values().filter(move |open| open.path == path && open.root == self.root)
    }

    fn checks_closed_files(&self) -> bool {
        self.settings.diagnostics && self.settings.workspace_diagnostics && self.root != detached_root()
    }
}

/// `None` if `work` panicked. The panic hook has logged it.
pub fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}
