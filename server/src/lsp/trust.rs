//! Which projects may run their code. Opening a folder says so, unless the client keeps a list of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use opaque_insight::Trusted;
use serde_json::{Value, json};
use tower_lsp::Client;
use tower_lsp::lsp_types::Url;
use tower_lsp::lsp_types::request::Request;

use super::document::detached_root;

pub struct TrustedProjects {
    pub folders: Vec<PathBuf>,
    /// What a client that is asked has said of each root. Its folders then count for nothing.
    answers: Option<HashMap<PathBuf, bool>>,
}

impl TrustedProjects {
    pub fn new(folders: Vec<PathBuf>, asks_the_client: bool) -> Self {
        Self { folders, answers: asks_the_client.then(HashMap::new) }
    }

    pub fn include(&self, root: &Path) -> bool {
        match &self.answers {
            Some(answers) => answers.get(root) == Some(&true),
            None => Trusted::Folders(self.folders.clone()).covers(root),
        }
    }

    /// Loose files have no code to run.
    pub fn must_ask_about(&self, root: &Path) -> bool {
        self.answers.as_ref().is_some_and(|answers| !answers.contains_key(root)) && root != detached_root()
    }

    pub fn record(&mut self, root: &Path, is_trusted: bool) {
        if let Some(answers) = &mut self.answers {
            answers.insert(root.to_owned(), is_trusted);
        }
    }

    pub fn forget_answers(&mut self) {
        self.answers.iter_mut().for_each(HashMap::clear);
    }
}

enum TrustRequest {}

impl Request for TrustRequest {
    type Params = Value;
    type Result = Value;
    const METHOD: &'static str = "opaque-lsp/trust";
}

/// Anything but a plain yes is a no.
pub async fn ask(client: &Client, root: &Path) -> bool {
    let Ok(uri) = Url::from_file_path(root) else { return false };
    client.send_request::<TrustRequest>(json!({ "uri": uri })).await.is_ok_and(|answer| answer == true)
}
