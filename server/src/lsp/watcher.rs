//! Watching the disk. A client's own reports only add to this: one may offer to watch, and report just what it wrote.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use notify::{ErrorKind, RecommendedWatcher, RecursiveMode, Watcher as _, WatcherKind};
use opaque_insight::{Input, Notice, Severity};
use tokio::sync::mpsc;

use crate::paths;

/// The system's watches are few, and other programs need them too. The shallowest folders come first.
const MOST_FOLDERS: usize = 8192;

pub struct Watcher {
    changes: mpsc::UnboundedSender<PathBuf>,
    /// Made on first need.
    backend: Option<RecommendedWatcher>,
    watched: Watched,
    /// The trees that are watched as a whole.
    trees: BTreeSet<PathBuf>,
    /// Those that were examined, and need not be again until a folder comes or goes.
    seen_inputs: BTreeSet<Input>,
    unusual_inputs: UnusualInputs,
    /// The first folder that could not be watched.
    pub failure: Option<Notice>,
}

/// The folders that have a watch.
#[derive(Clone, Default)]
struct Watched(Arc<Mutex<BTreeSet<PathBuf>>>);

impl Watched {
    fn folders(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn changed_by(&self, event: notify::Event) -> Vec<PathBuf> {
        // The system drops events when too many come at once, as in a large branch switch.
        if event.need_rescan() {
            let mut outermost = Vec::from_iter(self.folders().iter().cloned());
            outermost.dedup_by(|inner, outer| inner.starts_with(outer));
            return outermost;
        }
        // Our own reading of a file is an event too.
        if event.kind.is_access() { Vec::new() } else { event.paths }
    }
}

/// The files and trees that a project has read, and that [`may_matter`] would pass over.
#[derive(Clone, Default)]
pub struct UnusualInputs(Arc<RwLock<BTreeSet<Input>>>);

impl UnusualInputs {
    pub fn include(&self, changed: &Path) -> bool {
        let inputs = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let is_in_tree =
            |top: &Path| changed.starts_with(top) && !is_built(changed.ancestors().take_while(|it| *it != top));
        inputs.iter().any(|input| input.path.starts_with(changed) || input.is_tree && is_in_tree(&input.path))
    }
}

impl Watcher {
    pub fn new(changes: mpsc::UnboundedSender<PathBuf>) -> Self {
        let (watched, trees, seen_inputs, unusual_inputs) = Default::default();
        Self { changes, backend: None, watched, trees, seen_inputs, unusual_inputs, failure: None }
    }

    pub fn unusual_inputs(&self) -> UnusualInputs {
        self.unusual_inputs.clone()
    }

    /// Makes sure that all of `trees`, and the files directly in `folders`, are watched. Cheap if they are already.
    pub fn watch<'a>(&mut self, trees: impl Iterator<Item = &'a Path>, folders: impl Iterator<Item = &'a Path>) {
        trees.for_each(|tree| self.add_tree(tree));
        folders.for_each(|folder| self.add_folder(folder));
    }

    /// Watches what was really read, wherever it is and whatever its name.
    pub fn watch_inputs(&mut self, inputs: Vec<Input>) {
        for input in inputs {
            if !self.seen_inputs.insert(input.clone()) {
                continue;
            }
            self.add_input(Input { path: paths::resolve(&input.path), ..input });
            // A link can be pointed elsewhere.
            for link in input.path.ancestors().filter(|path| path.is_symlink()) {
                let folder = paths::resolve(link.parent().unwrap_or(link));
                self.add_input(Input { path: folder.join(link.file_name().unwrap_or_default()), is_tree: false });
            }
        }
    }

    fn add_input(&mut self, input: Input) {
        if input.is_tree && input.path.is_dir() {
            self.add_tree(&input.path);
        }
        // Editors replace a file to save it, which would end a watch on the file itself.
        if let Some(folder) = input.path.ancestors().skip(1).find(|folder| folder.is_dir()) {
            self.add_folder(folder);
        }
        if input.is_tree || !may_matter(&input.path) {
            self.unusual_inputs.0.write().unwrap_or_else(PoisonError::into_inner).insert(input);
        }
    }

    /// Follows folders that came or went. One that was made again has lost its watch, though its path is the same.
    pub fn follow(&mut self, changed: &[PathBuf]) {
        for path in changed.iter().filter(|path| !path.is_file() && !is_source(path)) {
            self.watched.folders().retain(|folder| !folder.starts_with(path));
            self.trees.retain(|tree| !tree.starts_with(path));
            if path.is_dir() && self.is_in_trees(path) && !watches_trees_natively() {
                self.add_folders_below(path);
            }
            let is_below =
                |input: &Input| input.path.starts_with(path) || paths::resolve(&input.path).starts_with(path);
            let moved = Vec::from_iter(self.seen_inputs.extract_if(.., is_below));
            self.watch_inputs(moved);
        }
    }

    fn add_tree(&mut self, top: &Path) {
        if self.is_in_trees(top) {
            return;
        }
        self.trees.insert(top.to_owned());
        if watches_trees_natively() { self.start(top, RecursiveMode::Recursive) } else { self.add_folders_below(top) }
    }

    /// A recursive watch would take in Cargo's target folder too.
    fn add_folders_below(&mut self, top: &Path) {
        let mut queue = VecDeque::from([top.to_owned()]);
        while let Some(folder) = queue.pop_front().filter(|_| self.watched.folders().len() < MOST_FOLDERS) {
            self.add_folder(&folder);
            let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            let subfolders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            queue.extend(subfolders.map(|entry| entry.path()).filter(|subfolder| !holds_no_sources(subfolder)));
        }
    }

    fn add_folder(&mut self, folder: &Path) {
        let is_covered = watches_trees_natively() && self.is_in_trees(folder);
        if !is_covered && !self.watched.folders().contains(folder) {
            self.start(folder, RecursiveMode::NonRecursive);
        }
    }

    fn start(&mut self, folder: &Path, mode: RecursiveMode) {
        self.watched.folders().insert(folder.to_owned());
        let Err(error) = self.backend().and_then(|backend| backend.watch(folder, mode)) else { return };
        tracing::warn!("cannot watch `{}`: {error}", folder.display());
        if self.backend.is_none() || matches!(error.kind, ErrorKind::MaxFilesWatch) {
            self.failure.get_or_insert_with(|| Notice {
                severity: Severity::Warning,
                message: format!("changes on disk may be missed, since `{}` cannot be watched", folder.display()),
                help: Some("raise the system's limits on file watches, and restart the server".into()),
                span: None,
            });
        }
    }

    fn is_in_trees(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.trees.contains(above))
    }

    fn backend(&mut self) -> notify::Result<&mut RecommendedWatcher> {
        let (changes, watched) = (self.changes.clone(), self.watched.clone());
        let forward = move |event: notify::Result<notify::Event>| {
            for path in event.into_iter().flat_map(|event| watched.changed_by(event)) {
                let _ = changes.send(path);
            }
        };
        let backend = self.backend.take().map_or_else(|| notify::recommended_watcher(forward), Ok)?;
        Ok(self.backend.insert(backend))
    }
}

/// On macOS and Windows a tree costs one watch, and on macOS each new watch starts all the others over.
fn watches_trees_natively() -> bool {
    matches!(RecommendedWatcher::kind(), WatcherKind::Fsevent | WatcherKind::ReadDirectoryChangesWatcher)
}

/// Whether a change to `path` can change an answer, as far as its name tells. Logs, swap files and builds must not
/// wake the analysis.
pub fn may_matter(path: &Path) -> bool {
    let name = path.file_name().and_then(OsStr::to_str).unwrap_or_default();
    let is_input = is_source(path) || name.ends_with(".toml") || matches!(name, "Cargo.lock" | "rust-toolchain");
    let may_be_folder = || if path.exists() { path.is_dir() } else { path.extension().is_none() };
    (is_input || path.ends_with(".cargo/config") || (may_be_folder() && !holds_no_sources(path)))
        && !is_built(path.ancestors())
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

fn holds_no_sources(folder: &Path) -> bool {
    let name = folder.file_name().and_then(OsStr::to_str).unwrap_or_default();
    (name.starts_with('.') && name != ".cargo") || name == "node_modules" || is_built([folder].into_iter())
}

/// Whether any is git's folder, or a target folder, which Cargo tags.
fn is_built<'a>(mut folders: impl Iterator<Item = &'a Path>) -> bool {
    folders.any(|folder| folder.ends_with(".git") || folder.join("CACHEDIR.TAG").exists())
}

#[cfg(test)]
mod tests {
    use notify::event::{Event, EventKind, Flag};

    use super::*;

    #[test]
    fn after_lost_events_all_that_is_watched_counts_as_changed() {
        let watched = Watched::default();
        watched.folders().extend(["/app", "/app/src", "/app-macros", "/app/src/bin"].map(PathBuf::from));
        let changed = watched.changed_by(Event::new(EventKind::Other).set_flag(Flag::Rescan));
        assert_eq!(changed, ["/app", "/app-macros"].map(PathBuf::from));
    }
}
