//! Watching the folders that the client does not.
//!
//! Folders are watched one by one, because a recursive watch would take in Cargo's target folder too.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::mpsc;

/// The system's watches are few, and other programs need them too. The shallowest folders come first.
const MOST_FOLDERS: usize = 8192;

pub struct Watcher {
    changes: mpsc::UnboundedSender<PathBuf>,
    watched_by_client: Vec<PathBuf>,
    /// Made on first need.
    backend: Option<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    /// The trees whose folders are all in `watched`.
    walked: BTreeSet<PathBuf>,
}

impl Watcher {
    pub fn new(changes: mpsc::UnboundedSender<PathBuf>, watched_by_client: Vec<PathBuf>) -> Self {
        Self { changes, watched_by_client, backend: None, watched: BTreeSet::new(), walked: BTreeSet::new() }
    }

    pub fn set_watched_by_client(&mut self, folders: Vec<PathBuf>) {
        self.watched_by_client = folders;
        self.walked.clear();
    }

    /// Makes sure that all of `trees`, and the files directly in `folders`, are watched. Cheap if they are already.
    pub fn watch<'a>(&mut self, trees: impl Iterator<Item = &'a Path>, folders: impl Iterator<Item = &'a Path>) {
        for tree in trees {
            if !tree.ancestors().any(|above| self.walked.contains(above)) {
                self.walked.insert(tree.to_owned());
                self.add_tree(tree);
            }
        }
        folders.for_each(|folder| self.add(folder));
    }

    /// Follows folders that came or went. One that was made again has lost its watch, though its path is the same.
    pub fn follow(&mut self, changed: &[PathBuf]) {
        for path in changed.iter().filter(|path| !is_source(path)) {
            self.watched.retain(|folder| !folder.starts_with(path));
            if path.is_dir() && path.ancestors().any(|above| self.walked.contains(above)) {
                self.add_tree(path);
            }
        }
    }

    fn add_tree(&mut self, top: &Path) {
        let mut queue = VecDeque::from([top.to_owned()]);
        while let Some(folder) = queue.pop_front().filter(|_| self.watched.len() < MOST_FOLDERS) {
            if self.is_watched_by_client(&folder) {
                continue;
            }
            self.add(&folder);
            let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            let subfolders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            queue.extend(subfolders.map(|entry| entry.path()).filter(|subfolder| !holds_no_sources(subfolder)));
        }
    }

    fn add(&mut self, folder: &Path) {
        if !self.is_watched_by_client(folder)
            && self.watched.insert(folder.to_owned())
            && let Err(error) = self.backend().and_then(|backend| backend.watch(folder, RecursiveMode::NonRecursive))
        {
            tracing::warn!("cannot watch `{}`: {error}", folder.display());
        }
    }

    fn is_watched_by_client(&self, folder: &Path) -> bool {
        self.watched_by_client.iter().any(|watched| folder.starts_with(watched))
    }

    fn backend(&mut self) -> notify::Result<&mut RecommendedWatcher> {
        let changes = self.changes.clone();
        let forward = move |event: notify::Result<notify::Event>| {
            // Our own reading of a file is an event too.
            for path in event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths) {
                let _ = changes.send(path);
            }
        };
        let backend = self.backend.take().map_or_else(|| notify::recommended_watcher(forward), Ok)?;
        Ok(self.backend.insert(backend))
    }
}

/// Whether a change to `path` can change an answer, as far as its name tells. Logs, swap files and builds must not
/// wake the analysis.
pub fn may_matter(path: &Path) -> bool {
    let name = path.file_name().and_then(OsStr::to_str).unwrap_or_default();
    let is_input = is_source(path) || name.ends_with(".toml") || matches!(name, "Cargo.lock" | "rust-toolchain");
    let may_be_folder = || if path.exists() { path.is_dir() } else { path.extension().is_none() };
    (is_input || path.ends_with(".cargo/config") || (may_be_folder() && !holds_no_sources(path)))
        && !path.ancestors().any(|folder| folder.ends_with(".git") || is_build_output(folder))
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

fn holds_no_sources(folder: &Path) -> bool {
    let name = folder.file_name().and_then(OsStr::to_str).unwrap_or_default();
    (name.starts_with('.') && name != ".cargo") || name == "node_modules" || is_build_output(folder)
}

/// Cargo tags its target folders so.
fn is_build_output(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}
