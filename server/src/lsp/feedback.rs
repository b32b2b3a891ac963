//! All that the server says unasked. One task says it, so that it alone decides what is stale or already said.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::DashMap;
use opaque_insight::{Notice, Severity, Solver};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tower_lsp::Client;
use tower_lsp::lsp_types::*;

use super::abilities::Abilities;
use super::bodies::Bodies;
use super::diagnostics::of_notice;
use super::document::Document;
use super::names::NAME;
use crate::report::notice_text;

/// Projects are named by their root.
pub enum Event {
    Diagnostics(Document, Vec<Diagnostic>),
    Closed(Url),
    /// `shown` is `None` when there is nothing to show.
    OfClosedFile {
        root: PathBuf,
        path: PathBuf,
        shown: Option<(Url, Vec<Diagnostic>)>,
    },
    Unloaded(PathBuf),
    /// What a project has begun to do.
    Loading(PathBuf, String),
    Ready {
        root: PathBuf,
        solver: Option<Solver>,
        notices: Vec<Notice>,
        coverage: Bodies,
    },
    Stopped(PathBuf),
    /// Lenses and hints may have changed.
    Refresh,
    Message(MessageType, String),
}

#[derive(Clone)]
pub struct Feedback(mpsc::UnboundedSender<Event>);

impl Feedback {
    pub fn start(client: Client, abilities: Arc<Abilities>, documents: Arc<DashMap<Url, Document>>) -> Self {
        let (sender, mut events) = mpsc::unbounded_channel();
        let mut speaker = Speaker {
            client,
            abilities,
            documents,
            published: HashMap::new(),
            of_closed_files: HashMap::new(),
            projects: BTreeMap::new(),
            status: None,
        };
        tokio::spawn(async move {
            while let Some(event) = events.recv().await {
                speaker.handle(event).await;
            }
        });
        Self(sender)
    }

    /// Never blocks, and may be called from any thread.
    pub fn send(&self, event: Event) {
        let _ = self.0.send(event);
    }

    pub fn message(&self, kind: MessageType, text: String) {
        self.send(Event::Message(kind, text));
    }
}

struct Speaker {
    client: Client,
    abilities: Arc<Abilities>,
    documents: Arc<DashMap<Url, Document>>,
    /// What the client is showing, and for which revision.
    published: HashMap<Url, (u64, Vec<Diagnostic>)>,
    /// By path, since the client may spell a file's URI otherwise once it opens it.
    of_closed_files: HashMap<PathBuf, OfClosedFile>,
    projects: BTreeMap<PathBuf, ProjectState>,
    status: Option<Value>,
}

#[derive(PartialEq)]
struct OfClosedFile {
    root: PathBuf,
    uri: Url,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
struct ProjectState {
    loading: Option<(Progress, String)>,
    solver: Option<Solver>,
    notices: Vec<Notice>,
    coverage: Bodies,
}

impl Speaker {
    async fn handle(&mut self, event: Event) {
        match event {
            Event::Diagnostics(document, diagnostics) => return self.publish(document, diagnostics).await,
            Event::Closed(uri) => {
                if self.published.remove(&uri).is_some() {
                    self.client.publish_diagnostics(uri, Vec::new(), None).await;
                }
                return;
            }
            Event::OfClosedFile { root, path, shown } => {
                let shown = shown.map(|(uri, diagnostics)| OfClosedFile { root, uri, diagnostics });
                return self.publish_for_closed_file(path, shown).await;
            }
            Event::Unloaded(root) => return self.take_back(&root).await,
            Event::Refresh => return self.refresh(),
            Event::Message(kind, text) => return self.show(kind, &text).await,
            Event::Loading(root, work) => {
                let begin = || (Progress::begin(&self.client, &self.abilities, "Loading"), String::new());
                let (progress, latest) = self.projects.entry(root).or_default().loading.get_or_insert_with(begin);
                progress.report(&work);
                *latest = work;
            }
            Event::Ready { root, solver, notices, coverage } => {
                for notice in &notices {
                    if !self.projects.values().any(|project| project.notices.contains(notice)) {
                        self.show(message_type(notice.severity), &notice_text(notice)).await;
                    }
                }
                self.mark_manifests(&root, &notices).await;
                self.projects.insert(root, ProjectState { loading: None, solver, notices, coverage });
            }
            Event::Stopped(root) => {
                self.take_back(&root).await;
                self.projects.remove(&root);
            }
        }
        self.update_status().await;
    }

    async fn publish(&mut self, document: Document, diagnostics: Vec<Diagnostic>) {
        let Document { uri, path, root, revision, version, .. } = document;
        let is_current = self.documents.get(&uri).is_some_and(|open| open.revision == revision && open.root == root);
        let latest = (revision, diagnostics);
        if is_current && self.published.get(&uri) != Some(&latest) {
            if let Some(earlier) = self.of_closed_files.remove(&path).filter(|earlier| earlier.uri != uri) {
                self.client.publish_diagnostics(earlier.uri, Vec::new(), None).await;
            }
            self.client.publish_diagnostics(uri.clone(), latest.1.clone(), Some(version)).await;
            self.published.insert(uri, latest);
        }
    }

    async fn publish_for_closed_file(&mut self, path: PathBuf, shown: Option<OfClosedFile>) {
        let is_open = || self.documents.iter().any(|open| open.path == path);
        if self.of_closed_files.get(&path) == shown.as_ref() || (shown.is_some() && is_open()) {
            return;
        }
        let earlier = self.of_closed_files.remove(&path).map(|earlier| earlier.uri);
        if let Some(uri) = earlier.filter(|uri| shown.as_ref().is_none_or(|shown| shown.uri != *uri)) {
            self.client.publish_diagnostics(uri, Vec::new(), None).await;
        }
        if let Some(shown) = shown {
            self.client.publish_diagnostics(shown.uri.clone(), shown.diagnostics.clone(), None).await;
            self.of_closed_files.insert(path, shown);
        }
    }

    /// Marks the places of a project's notices, in place of those of its earlier ones.
    async fn mark_manifests(&mut self, root: &Path, notices: &[Notice]) {
        let earlier = self.projects.get(root).into_iter().flat_map(|project| &project.notices);
        let paths: Vec<_> = earlier.chain(notices).filter_map(|notice| Some(notice.span.clone()?.path)).collect();
        for path in paths {
            let in_file = notices.iter().filter(|notice| notice.span.as_ref().is_some_and(|span| span.path == path));
            let diagnostics: Vec<_> = in_file.filter_map(|notice| of_notice(notice, self.abilities.unit)).collect();
            let uri = Url::from_file_path(&path).ok().filter(|_| !diagnostics.is_empty());
            let shown = uri.map(|uri| OfClosedFile { root: root.to_owned(), uri, diagnostics });
            self.publish_for_closed_file(path, shown).await;
        }
    }

    async fn take_back(&mut self, root: &Path) {
        let of_project = self.of_closed_files.iter().filter(|(_, shown)| shown.root == root);
        for path in of_project.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            self.publish_for_closed_file(path, None).await;
        }
    }

    fn refresh(&self) {
        let (for_lenses, for_hints) = (self.client.clone(), self.client.clone());
        if self.abilities.refreshes_lenses {
            tokio::spawn(async move { for_lenses.code_lens_refresh().await });
        }
        if self.abilities.refreshes_hints {
            tokio::spawn(async move { for_hints.inlay_hint_refresh().await });
        }
    }

    async fn show(&self, kind: MessageType, text: &str) {
        // VS Code makes a link, even to a command, of `[a](b)` in a message, and messages quote users' files.
        self.client.show_message(kind, format!("{NAME}: {}", text.replace("](", "] ("))).await;
    }

    async fn update_status(&mut self) {
        let projects = || self.projects.values();
        let work = projects().find_map(|project| project.loading.as_ref()).map(|(_, work)| work.clone());
        let notices = projects().flat_map(|project| &project.notices).filter(|notice| notice.severity > Severity::Info);
        let worst = notices.max_by_key(|notice| notice.severity);
        let bodies = Bodies::of_all(projects().map(|project| &project.coverage));
        let status = json!({
            "state": if work.is_some() { "loading" } else { "ready" },
            "health": worst.map_or(json!("ok"), |notice| json!(notice.severity)),
            "solver": projects().find_map(|project| project.solver),
            "message": work.or(worst.map(notice_text)),
            "coverage": { "checked": bodies.checked, "skipped": bodies.skipped },
            "skippedBodies": bodies.listed,
        });
        if self.abilities.status && self.status.as_ref() != Some(&status) {
            self.status = Some(status.clone());
            self.client.send_notification::<StatusNotification>(status).await;
        }
    }
}

fn message_type(severity: Severity) -> MessageType {
    match severity {
        Severity::Info => MessageType::INFO,
        Severity::Warning => MessageType::WARNING,
        Severity::Error => MessageType::ERROR,
    }
}

enum StatusNotification {}

impl notification::Notification for StatusNotification {
    type Params = Value;
    const METHOD: &'static str = "opaque-lsp/status";
}

/// Work-done progress, which ends when this is dropped.
pub struct Progress(mpsc::UnboundedSender<String>);

impl Progress {
    pub fn begin(client: &Client, abilities: &Abilities, title: &'static str) -> Self {
        let (sender, reports) = mpsc::unbounded_channel();
        if abilities.progress {
            tokio::spawn(show_progress(client.clone(), title, reports));
        }
        Self(sender)
    }

    pub fn report(&self, work: &str) {
        let _ = self.0.send(work.to_owned());
    }
}

async fn show_progress(client: Client, title: &str, mut reports: mpsc::UnboundedReceiver<String>) {
    static TOKENS: AtomicU64 = AtomicU64::new(0);
    let token = ProgressToken::String(format!("{NAME}/{}", TOKENS.fetch_add(1, Ordering::Relaxed)));
    let create = WorkDoneProgressCreateParams { token: token.clone() };
    if client.send_request::<request::WorkDoneProgressCreate>(create).await.is_err() {
        return;
    }
    let send = |step| {
        let params = ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(step) };
        client.send_notification::<notification::Progress>(params)
    };
    send(WorkDoneProgress::Begin(WorkDoneProgressBegin { title: format!("{NAME}: {title}"), ..Default::default() }))
        .await;
    while let Some(work) = reports.recv().await {
        send(WorkDoneProgress::Report(WorkDoneProgressReport { message: Some(work), ..Default::default() })).await;
    }
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
}
