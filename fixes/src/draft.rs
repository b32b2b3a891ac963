//! The workspace with some of its texts overridden, until this is dropped.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opaque_insight::{Edit, Workspace};

use crate::patch::Patch;

pub(crate) struct Draft<'w> {
    pub workspace: &'w mut Workspace,
    /// The fixes that are settled. Trials start from here.
    pub settled: Patch,
    /// The one file that may be edited, if not all of the workspace may.
    only: Option<&'w Path>,
    originals: BTreeMap<PathBuf, Original>,
}

struct Original {
    text: Arc<str>,
    /// An editor gave it.
    is_override: bool,
}

impl<'w> Draft<'w> {
    pub fn new(workspace: &'w mut Workspace, only: Option<&'w Path>) -> Self {
        Draft { workspace, settled: Patch::default(), only, originals: BTreeMap::new() }
    }

    pub fn allows(&self, edit: &Edit) -> bool {
        self.only.is_none_or(|only| edit.span.path == only) && self.workspace.contains(&edit.span.path)
    }

    /// The text that was analysed before any edit, which is not always what is on disk by now.
    pub fn original(&mut self, path: &Path) -> Arc<str> {
        let workspace = &*self.workspace;
        let read =
            || Original { text: workspace.text(path).unwrap_or_default(), is_override: workspace.is_overridden(path) };
        self.originals.entry(path.to_owned()).or_insert_with(read).text.clone()
    }

    pub fn settled_text(&mut self, path: &Path) -> String {
        let original = self.original(path);
        self.settled.applied(path, &original)
    }

    /// Gives the workspace the settled text, with `patch` on top.
    pub fn show(&mut self, patch: &Patch) {
        let files = Vec::from_iter(self.settled.files().chain(patch.files()).cloned());
        files.iter().for_each(|path| _ = self.original(path));
        for (path, original) in &self.originals {
            let text = patch.applied(path, &self.settled.applied(path, &original.text));
            if self.workspace.text(path).as_deref() != Some(&text) {
                self.workspace.set_text(path, &text);
            }
        }
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        for (path, original) in &self.originals {
            match original.is_override {
                true => self.workspace.set_text(path, &original.text),
                false => self.workspace.close(path),
            }
        }
        // This reads the closed files again. Only a reload could be cancelled, and the next question would redo that.
        let _ = self.workspace.catch_up();
    }
}
