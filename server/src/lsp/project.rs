//! The protocol thread's handle on one workspace and its worker.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use opaque_insight::Cancelled;
use tokio::sync::{oneshot, watch};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::Url;

use super::analysis::Analysis;
use super::document::Document;
use super::mailbox::{Mailbox, Urgency};
use super::settings::Settings;
use super::watcher::UnusualInputs;
use super::worker::Worker;
use crate::process;

pub struct Project {
    root: PathBuf,
    mailbox: Arc<Mailbox>,
    is_warm: Arc<AtomicBool>,
    pub unusual_inputs: UnusualInputs,
    /// Closes when the worker is gone.
    is_running: watch::Receiver<()>,
}

impl Project {
    pub fn start(worker: Worker) -> Self {
        let (running, is_running) = watch::channel(());
        let (root, unusual_inputs) = (worker.root.clone(), worker.watcher.unusual_inputs());
        let project = Self { root, mailbox: Arc::default(), is_warm: Arc::default(), unusual_inputs, is_running };
        let (mailbox, is_warm) = (project.mailbox.clone(), project.is_warm.clone());
        let started = process::spawn_analysis(move || {
            let _analysis = worker.run(&mailbox, &is_warm);
            drop(running);
        });
        if let Err(error) = started {
            tracing::error!("cannot start the analysis: {error}");
        }
        project
    }

    /// Whether it is loaded, and past the slow first answer.
    pub fn is_warm(&self) -> bool {
        self.is_warm.load(Ordering::Relaxed)
    }

    /// Asks about `document` as it is now. If it is edited before the answer is ready, the answer is "content
    /// modified". Dropping the future stops the work.
    pub async fn ask<T: Default + Send + 'static>(
        &self,
        document: Document,
        urgency: Urgency,
        question: impl Fn(&mut Analysis, &Document) -> std::result::Result<T, Cancelled> + Send + 'static,
    ) -> Result<T> {
        let (reply, replied) = oneshot::channel();
        let mut reply = Some(reply);
        let answer = move |analysis: Option<&mut Analysis>| {
            let answer = match analysis {
                Some(analysis) if analysis.is_current(&document) => Ok(question(analysis, &document)?),
                Some(_) => Err(Error::content_modified()),
                None => Ok(T::default()),
            };
            if let Some(reply) = reply.take() {
                let _ = reply.send(answer);
            }
            Ok(())
        };
        let _withdrawn_on_drop = Asked { mailbox: &self.mailbox, id: self.mailbox.ask(urgency, Box::new(answer)) };
        tokio::select! {
            biased;
            answer = replied => answer.unwrap_or_else(|_| Err(Error::internal_error())),
            () = self.stopped() => Err(Error::content_modified()),
        }
    }

    pub fn set_document(&self, uri: &Url, document: Option<Document>) {
        self.mailbox.change(Urgency::Change, |changes| drop(changes.documents.insert(uri.clone(), document)));
    }

    pub fn files_changed(&self, paths: &[PathBuf]) {
        // Fixing a build script that hangs must not have to wait for it.
        let is_recipe = |path: &PathBuf| path.ends_with("Cargo.toml") || path.ends_with("build.rs");
        let restarts = paths.iter().any(|path| path.starts_with(&self.root) && is_recipe(path));
        let urgency = if restarts { Urgency::Restart } else { Urgency::Change };
        self.mailbox.change(urgency, |changes| changes.files.extend(paths.iter().cloned()));
    }

    pub fn set_settings(&self, settings: Arc<Settings>) {
        self.mailbox.change(Urgency::Restart, |changes| changes.settings = Some(settings));
    }

    /// Until as many calls of [`Self::resume`], the worker takes up no more work, unless it is to stop.
    pub fn pause(&self) {
        self.mailbox.pause();
    }

    pub fn resume(&self) {
        self.mailbox.resume();
    }

    pub fn reload(&self) {
        self.mailbox.change(Urgency::Restart, |changes| changes.reload = true);
    }

    pub fn stop(&self) {
        self.mailbox.change(Urgency::Restart, |changes| changes.stop = true);
    }

    pub async fn stopped(&self) {
        let _ = self.is_running.clone().changed().await;
    }
}

struct Asked<'a> {
    mailbox: &'a Mailbox,
    id: u64,
}

impl Drop for Asked<'_> {
    fn drop(&mut self) {
        self.mailbox.withdraw(self.id);
    }
}
