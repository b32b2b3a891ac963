//! All that the editor has told us: its documents, folders and settings, and the projects they call for.
//!
//! No lock or `DashMap` guard is held across an `.await`. A request to the client is always made by a task of its
//! own, because tower-lsp panics when the reply to a dropped one arrives.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use dashmap::DashMap;
use opaque_insight::{Cancelled, Trusted};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tower_lsp::Client;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::notification::{DidChangeWatchedFiles, Notification};
use tower_lsp::lsp_types::*;

use super::abilities::Abilities;
use super::analysis::Analysis;
use super::document::{Document, detached_root, path_of};
use super::feedback::{Event, Feedback};
use super::mailbox::Urgency;
use super::names::NAME;
use super::project::Project;
use super::settings::Settings;
use super::trust::{self, TrustedProjects};
use super::view::View;
use super::watcher::{self, Watcher};
use super::worker::Worker;
use super::{features, hover, saved};
use crate::text::Sources;

/// Later messages wait for the client's settings, lest we run a build script that they forbid, but not for ever.
const CONFIGURATION_PATIENCE: Duration = Duration::from_secs(3);
/// How long `shutdown` waits for answers to be saved.
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(1);
/// Changes on disk come in bursts, as in a branch switch.
const BURST_LENGTH: Duration = Duration::from_millis(40);

pub struct Session {
    pub client: Client,
    pub abilities: Arc<Abilities>,
    pub feedback: Feedback,
    documents: Arc<DashMap<Url, Document>>,
    changes_on_disk: mpsc::UnboundedSender<PathBuf>,
    state: Arc<Mutex<State>>,
}

struct State {
    projects: HashMap<PathBuf, Arc<Project>>,
    trusted: TrustedProjects,
    /// The project whose file was opened last. A library's file that is opened next was reached from there.
    latest_root: Option<PathBuf>,
    initial_settings: Value,
    settings: Arc<Settings>,
    change_count: u64,
}

impl State {
    fn settings_for(&self, root: &Path) -> Arc<Settings> {
        let mut settings = Settings::clone(&self.settings);
        if root == detached_root() || self.trusted.include(root) {
            settings.options.trusted = Trusted::Folders(vec![root.to_owned()]);
        }
        Arc::new(settings)
    }
}

impl Session {
    pub fn start(client: Client, params: InitializeParams) -> Arc<Self> {
        let abilities = Arc::new(Abilities::of(&params.capabilities));
        let documents = Arc::new(DashMap::new());
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri).chain(params.root_uri);
        let initial_settings = params.initialization_options.unwrap_or_default();
        let state = State {
            projects: HashMap::new(),
            trusted: TrustedProjects::new(folders.filter_map(|uri| path_of(&uri)).collect(), abilities.decides_trust),
            latest_root: None,
            settings: Arc::new(Settings::read(&[&initial_settings]).0),
            initial_settings,
            change_count: 0,
        };
        let (changes_on_disk, changes) = mpsc::unbounded_channel();
        let feedback = Feedback::start(client.clone(), abilities.clone(), documents.clone());
        let session =
            Arc::new(Self { client, abilities, feedback, documents, changes_on_disk, state: Arc::new(state.into()) });
        tokio::spawn(session.clone().follow_disk(changes));
        session
    }

    pub async fn stop(&self) {
        let projects = std::mem::take(&mut self.state().projects);
        projects.values().for_each(|project| project.stop());
        let stopped = futures::future::join_all(projects.values().map(|project| project.stopped()));
        let _ = tokio::time::timeout(SHUTDOWN_PATIENCE, stopped).await;
    }

    /// With the trust that the editor gives to the project at `root`.
    pub fn settings_for(&self, root: &Path) -> Arc<Settings> {
        self.state().settings_for(root)
    }

    /// They trust no project.
    pub fn settings(&self) -> Arc<Settings> {
        self.state().settings.clone()
    }

    pub fn document(&self, uri: &Url) -> Option<Document> {
        self.documents.get(uri).map(|document| document.clone())
    }

    pub fn open_documents(&self) -> HashMap<Url, Document> {
        self.documents.iter().map(|entry| (entry.key().clone(), entry.value().clone())).collect()
    }

    /// Grows whenever a text or a setting changes.
    pub fn change_count(&self) -> u64 {
        self.state().change_count
    }

    /// While the project loads, a hover may come from the answers saved last time.
    pub async fn hover(&self, uri: &Url, position: Position) -> Result<Option<Hover>> {
        let Some(document) = self.document(uri) else { return Ok(None) };
        let offset = document.text.offset(position, self.abilities.unit);
        let is_cold = self.state().projects.get(&document.root).is_some_and(|project| !project.is_warm());
        let saved = is_cold.then(|| self.saved_hover(document.clone(), offset));
        let live = self
            .ask_of(document, Urgency::Awaited, move |analysis, document| features::hover(analysis, document, offset));
        tokio::select! {
            biased;
            hover = live => hover,
            Some(hover) = async { saved?.await } => Ok(Some(hover)),
        }
    }

    fn saved_hover(&self, document: Document, offset: usize) -> impl Future<Output = Option<Hover>> {
        let settings = self.settings_for(&document.root);
        let (abilities, open_documents) = (self.abilities.clone(), self.open_documents());
        let changes_before = self.change_count();
        let reading = tokio::task::spawn_blocking(move || {
            let found = saved::hover(&document, offset, &open_documents, &settings)?;
            let (sources, open_documents) = (Sources::on_disk(), &open_documents);
            Some(hover::render(
                &found,
                None,
                &View { document: &document, open_documents, sources, abilities: &abilities },
            ))
        });
        async move { reading.await.ok()?.filter(|_| self.change_count() == changes_before) }
    }

    pub async fn ask_at<T: Default + Send + 'static>(
        &self,
        uri: &Url,
        position: Position,
        question: fn(&mut Analysis, &Document, usize) -> std::result::Result<T, Cancelled>,
    ) -> Result<T> {
        let unit = self.abilities.unit;
        let at_position = move |analysis: &mut Analysis, document: &Document| {
            question(analysis, document, document.text.offset(position, unit))
        };
        self.ask(uri, Urgency::Awaited, at_position).await
    }

    /// A document that is not open gets an empty answer.
    pub async fn ask<T: Default + Send + 'static>(
        &self,
        uri: &Url,
        urgency: Urgency,
        question: impl Fn(&mut Analysis, &Document) -> std::result::Result<T, Cancelled> + Send + 'static,
    ) -> Result<T> {
        let Some(document) = self.document(uri) else { return Ok(T::default()) };
        self.ask_of(document, urgency, question).await
    }

    pub async fn ask_of<T: Default + Send + 'static>(
        &self,
        document: Document,
        urgency: Urgency,
        question: impl Fn(&mut Analysis, &Document) -> std::result::Result<T, Cancelled> + Send + 'static,
    ) -> Result<T> {
        let Some(project) = self.state().projects.get(&document.root).cloned() else { return Ok(T::default()) };
        project.ask(document, urgency, question).await
    }

    pub fn open(&self, item: TextDocumentItem) {
        let document = Document::open(item, self.state().latest_root.clone());
        if document.root != detached_root() {
            self.state().latest_root = Some(document.root.clone());
        }
        self.store(document);
        self.settle_projects();
    }

    pub fn edit(&self, id: &VersionedTextDocumentIdentifier, changes: Vec<TextDocumentContentChangeEvent>) {
        if let Some(mut document) = self.document(&id.uri) {
            document.edit(id.version, changes, self.abilities.unit);
            self.state().change_count += 1;
            self.store(document);
        }
    }

    pub fn close(&self, uri: &Url) {
        if self.documents.remove(uri).is_some() {
            self.feedback.send(Event::Closed(uri.clone()));
            self.each_project(|project| project.set_document(uri, None));
            self.settle_projects();
        }
    }

    /// Every project hears of every document: one workspace may depend on another's packages.
    fn store(&self, document: Document) {
        self.each_project(|project| project.set_document(&document.uri, Some(document.clone())));
        self.documents.insert(document.uri.clone(), document);
    }

    pub fn files_changed(&self, mut paths: Vec<PathBuf>) {
        let was_read = |path: &Path| self.state().projects.values().any(|project| project.unusual_inputs.include(path));
        paths.retain(|path| watcher::may_matter(path) || was_read(path));
        if paths.is_empty() {
            return;
        }
        let open_documents = self.open_documents();
        let is_open = |path: &PathBuf| open_documents.values().any(|open| open.path == *path);
        if paths.iter().any(|path| watcher::is_source(path) && !is_open(path)) {
            self.state().change_count += 1;
        }
        self.each_project(|project| project.files_changed(&paths));
        if paths.iter().any(|path| !watcher::is_source(path)) {
            self.find_roots(open_documents);
        }
    }

    /// A manifest that comes or goes moves documents to another project.
    fn find_roots(&self, open_documents: HashMap<Url, Document>) {
        for mut document in open_documents.into_values() {
            let old_root = document.root.clone();
            document.find_root();
            if document.root != old_root {
                self.store(document);
            }
        }
        self.settle_projects();
    }

    async fn follow_disk(self: Arc<Self>, mut changes: mpsc::UnboundedReceiver<PathBuf>) {
        while let Some(first) = changes.recv().await {
            tokio::time::sleep(BURST_LENGTH).await;
            self.files_changed([first].into_iter().chain(std::iter::from_fn(|| changes.try_recv().ok())).collect());
        }
    }

    /// The client may see changes that the system does not show us, as on a shared drive.
    pub fn register_watchers(&self) {
        if self.abilities.watches_files {
            let watchers = json!([
                { "globPattern": "**/*.{rs,toml}" },
                { "globPattern": "**/{Cargo.lock,rust-toolchain,.cargo/config}" },
                // A folder that is moved or deleted is reported alone, without its files.
                { "globPattern": "**/*", "kind": WatchKind::Create | WatchKind::Delete },
            ]);
            let registration = Registration {
                id: format!("{NAME}/watchers"),
                method: DidChangeWatchedFiles::METHOD.into(),
                register_options: Some(json!({ "watchers": watchers })),
            };
            let client = self.client.clone();
            tokio::spawn(async move { client.register_capability(vec![registration]).await });
        }
    }

    pub fn change_folders(&self, added: &[WorkspaceFolder], removed: &[WorkspaceFolder]) {
        let mut state = self.state();
        let trusted_before = Vec::from_iter(state.projects.keys().filter(|root| state.trusted.include(root)).cloned());
        state.trusted.folders.retain(|kept| !removed.iter().any(|folder| path_of(&folder.uri).as_ref() == Some(kept)));
        state.trusted.folders.extend(added.iter().filter_map(|folder| path_of(&folder.uri)));
        for (root, project) in &state.projects {
            if trusted_before.contains(root) != state.trusted.include(root) {
                project.set_settings(state.settings_for(root));
            }
        }
        drop(state);
        self.settle_projects();
    }

    /// `pushed` are the settings that came with the notification, if any did.
    pub async fn configure(&self, pushed: Value) {
        let pulled = self.pull_settings().await.unwrap_or_default();
        let mut state = self.state();
        let (settings, complaints) = Settings::read(&[&state.initial_settings, &pushed, &pulled]);
        for complaint in complaints {
            self.feedback.message(MessageType::WARNING, complaint);
        }
        if settings != *state.settings {
            state.settings = Arc::new(settings);
            state.change_count += 1;
            state.projects.iter().for_each(|(root, project)| project.set_settings(state.settings_for(root)));
        }
    }

    async fn pull_settings(&self) -> Option<Value> {
        let client = self.abilities.configuration.then(|| self.client.clone())?;
        let section = ConfigurationItem { scope_uri: None, section: Some(NAME.into()) };
        let pulling = tokio::spawn(async move { client.configuration(vec![section]).await });
        tokio::time::timeout(CONFIGURATION_PATIENCE, pulling).await.ok()?.ok()?.ok()?.pop()
    }

    pub fn reload(&self) {
        let mut state = self.state();
        state.trusted.forget_answers();
        for (root, project) in &state.projects {
            self.ask_for_trust(&state, root, project);
            project.reload();
        }
        drop(state);
        self.find_roots(self.open_documents());
    }

    /// Starts a project for each open document that lacks one. One with no open document lives on while it is
    /// trusted, since loading it again would be slow.
    fn settle_projects(&self) {
        let open_documents = self.open_documents();
        let state = &mut *self.state();
        state.projects.retain(|root, project| {
            let is_wanted = state.trusted.include(root) || open_documents.values().any(|open| open.root == *root);
            if !is_wanted {
                project.stop();
                state.latest_root.take_if(|latest| latest == root);
            }
            is_wanted
        });
        for root in open_documents.values().map(|open| &open.root) {
            if !state.projects.contains_key(root) {
                let worker = Worker {
                    root: root.clone(),
                    settings: state.settings_for(root),
                    abilities: self.abilities.clone(),
                    feedback: self.feedback.clone(),
                    watcher: Watcher::new(self.changes_on_disk.clone()),
                };
                let project = Arc::new(Project::start(worker));
                project.pause();
                self.ask_for_trust(state, root, &project);
                open_documents.values().for_each(|open| project.set_document(&open.uri, Some(open.clone())));
                project.resume();
                state.projects.insert(root.clone(), project);
            }
        }
    }

    /// The project waits for the answer, so that it is loaded only once.
    fn ask_for_trust(&self, state: &State, root: &Path, project: &Arc<Project>) {
        if !state.trusted.must_ask_about(root) {
            return;
        }
        project.pause();
        let (client, state, root, project) =
            (self.client.clone(), self.state.clone(), root.to_owned(), project.clone());
        tokio::spawn(async move {
            let is_trusted = trust::ask(&client, &root).await;
            let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
            state.trusted.record(&root, is_trusted);
            project.set_settings(state.settings_for(&root));
            project.resume();
        });
    }

    fn each_project(&self, tell: impl Fn(&Project)) {
        self.state().projects.values().for_each(|project| tell(project));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
