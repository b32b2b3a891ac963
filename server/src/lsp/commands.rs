//! The commands of `workspace/executeCommand`, using nothing but the standard protocol.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use opaque_insight::{Cancel, Cancelled, Notice, OpenError, Options, Scope, Verification, Workspace};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{Location, MessageType, Position, Range, ShowDocumentParams, Url};

use super::analysis::Analysis;
use super::document::{Document, detached_root};
use super::feedback::Progress;
use super::mailbox::Urgency;
use super::names::{APPLY_EDIT, EXPLAIN, RELOAD, SHOW_FUTURE, SHOW_LOCATIONS, VERIFY};
use super::session::Session;
use crate::report::proofs::{self, Layout};
use crate::report::{self, Locator};
use crate::text::Sources;
use crate::{paths, process};

const SHOWING_PATIENCE: Duration = Duration::from_secs(5);

pub async fn execute(session: &Session, command: &str, arguments: Vec<Value>) -> Result<Option<Value>> {
    match command {
        SHOW_LOCATIONS => {
            let (_, _, locations): (Url, Position, Vec<Location>) = parse(arguments)?;
            show_locations(session, &locations).await;
        }
        EXPLAIN => {
            let (uri, position) = parse(arguments)?;
            let explanation = session.ask_at(&uri, position, explanation_text).await?;
            show_text(session, explanation, "there is no opaque type or problem to explain here").await;
        }
        SHOW_FUTURE => {
            let (uri, position) = parse(arguments)?;
            show_text(session, session.ask_at(&uri, position, future_text).await?, "there is no future here").await;
        }
        VERIFY => {
            let (uri,) = parse(arguments)?;
            match verify(session, &uri).await {
                Ok(answers) => return Ok(Some(answers)),
                Err(why) => session.feedback.message(MessageType::WARNING, format!("cannot ask rustc: {why}")),
            }
        }
        APPLY_EDIT => {
            let ((edit,), client) = (parse(arguments)?, session.client.clone());
            tokio::spawn(async move { client.apply_edit(edit).await });
        }
        RELOAD => session.reload(),
        _ => return Err(Error::invalid_params(format!("unknown command `{command}`"))),
    }
    Ok(None)
}

fn parse<T: DeserializeOwned>(arguments: Vec<Value>) -> Result<T> {
    serde_json::from_value(arguments.into()).map_err(|error| Error::invalid_params(error.to_string()))
}

async fn show_locations(session: &Session, locations: &[Location]) {
    let Some(first) = locations.first() else {
        return session.feedback.message(MessageType::INFO, "this opaque type has no defining use".into());
    };
    let is_shown = show_document(session, &first.uri, Some(first.range)).await;
    let name = |location: &Location| {
        let path = location.uri.to_file_path().unwrap_or_else(|()| location.uri.path().into());
        format!("{}:{}", path.file_name().unwrap_or_default().display(), u64::from(location.range.start.line) + 1)
    };
    let rest: Vec<String> = locations.iter().skip(is_shown.into()).map(name).collect();
    if !rest.is_empty() {
        let opening = if is_shown { "also at" } else { "see" };
        session.feedback.message(MessageType::INFO, format!("{opening} {}", rest.join(", ")));
    }
}

/// `answer` is a text, and a name for its file.
async fn show_text(session: &Session, answer: Option<(String, String)>, if_none: &str) {
    let Some((text, name)) = answer else { return session.feedback.message(MessageType::INFO, if_none.into()) };
    // Named for its contents, since an editor that still has an older one open might not read it again.
    let path = paths::cache_dir().join("explanations").join(format!("{name}-{}.txt", &paths::digest(&text)[..6]));
    let summary = text.lines().next().unwrap_or_default();
    if let Err(error) = opaque_insight::write_atomically(&path, text.as_bytes()) {
        session
            .feedback
            .message(MessageType::WARNING, format!("{summary} (cannot write `{}`: {error})", path.display()));
    } else if let Ok(file) = Url::from_file_path(&path)
        && !show_document(session, &file, None).await
    {
        session.feedback.message(MessageType::INFO, format!("see `{}`: {summary}", path.display()));
    }
}

fn future_text(
    analysis: &mut Analysis,
    document: &Document,
    offset: usize,
) -> std::result::Result<Option<(String, String)>, Cancelled> {
    let found = analysis.workspace.future_at(&document.path, offset)?;
    let locator = Locator { sources: Sources::of(&analysis.workspace), base: base_of(document) };
    Ok((!found.listed.is_empty()).then(|| (report::futures::trees(&found, &locator), "future".to_owned())))
}

fn explanation_text(
    analysis: &mut Analysis,
    document: &Document,
    offset: usize,
) -> std::result::Result<Option<(String, String)>, Cancelled> {
    let Some(explanation) = analysis.explain(&document.path, offset)? else { return Ok(None) };
    let locator = Locator { sources: Sources::of(&analysis.workspace), base: base_of(document) };
    let name =
        format!("{}-{}", document.path.file_stem().unwrap_or_default().display(), locator.of(&explanation.span).line);
    Ok(Some((proofs::render(&explanation, &locator, Layout::FOR_FILE), name)))
}

/// Whether the client showed it. Some can without declaring so, and the others reply with an error.
async fn show_document(session: &Session, uri: &Url, selection: Option<Range>) -> bool {
    let params = ShowDocumentParams { uri: uri.clone(), external: None, take_focus: Some(true), selection };
    let client = session.client.clone();
    let showing = tokio::spawn(async move { client.show_document(params).await });
    matches!(tokio::time::timeout(SHOWING_PATIENCE, showing).await, Ok(Ok(Ok(true))))
}

async fn verify(session: &Session, uri: &Url) -> std::result::Result<Value, String> {
    let document = session.document(uri).ok_or("the file is not open")?;
    let is_read = |open: &Document| open.uri == *uri || (open.root == document.root && open.root != detached_root());
    if let Some(unsaved) = session.open_documents().values().find(|open| is_read(open) && !open.is_saved()) {
        let name =
            if unsaved.is_file() { unsaved.path.file_name().unwrap_or_default() } else { unsaved.uri.path().as_ref() };
        return Err(format!("it reads files from disk, so save `{}` first", name.display()));
    }
    let changes_before = session.change_count();
    let Verified { verification, json, mut summary } = ask_rustc(session, &document).await?;
    let is_rejected = verification.verdicts.iter().all(|verdict| !verdict.rustc.is_empty());
    let kind =
        if is_rejected || report::is_contradicted(&verification) { MessageType::WARNING } else { MessageType::INFO };
    if session.change_count() == changes_before {
        // An edit that comes first makes this question stale, and it is dropped.
        let keep = move |analysis: &mut Analysis, document: &Document| {
            analysis.verified.insert(document.path.clone(), verification.clone());
            analysis.check_again();
            Ok(())
        };
        let _ = session.ask_of(document, Urgency::Awaited, keep).await;
    } else {
        summary += "; the code has changed since";
    }
    session.feedback.message(kind, summary);
    Ok(json)
}

struct Verified {
    verification: Verification,
    json: Value,
    summary: String,
}

/// rustc can take minutes, so it is asked from a workspace of its own and hovers go on meanwhile.
async fn ask_rustc(session: &Session, document: &Document) -> std::result::Result<Verified, String> {
    let cancel = CancelOnDrop(Cancel::default());
    let progress = Progress::begin(&session.client, &session.abilities, "Asking rustc");
    let (path, base, options) =
        (document.path.clone(), base_of(document), session.settings_for(&document.root).options.clone());
    let (reply, answer) = oneshot::channel();
    let switch = cancel.0.clone();
    process::spawn_analysis(move || drop(reply.send(compare(&path, base, options, switch, progress))))
        .map_err(|error| error.to_string())?;
    answer.await.map_err(|_| "the analysis panicked; please report this".to_owned())?
}

fn compare(
    path: &Path,
    base: PathBuf,
    options: Options,
    cancel: Cancel,
    progress: Progress,
) -> std::result::Result<Verified, String> {
    let opened = Workspace::open(path, options, cancel, Arc::new(move |work| progress.report(work)));
    let mut workspace = opened.map_err(|error| match error {
        OpenError::Refused(notice) => report::notice_text(&notice),
        OpenError::Cancelled => error.to_string(),
    })?;
    let answer = workspace.verify(Scope::Target).map_err(|cancelled| cancelled.to_string())?;
    let verification = answer.map_err(|notice: Notice| report::notice_text(&notice))?;
    let locator = Locator { sources: Sources::of(&workspace), base };
    let json = report::json::verification(&verification, &locator);
    let from_the_root = Locator { base: Workspace::root_of(path).unwrap_or(locator.base), ..locator };
    Ok(Verified { summary: report::verification_summary(&verification, &from_the_root), verification, json })
}

/// Stops rustc when the client cancels the command.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn base_of(document: &Document) -> PathBuf {
    document.path.parent().unwrap_or(&document.root).to_owned()
}
