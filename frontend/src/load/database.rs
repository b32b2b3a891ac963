//! The salsa database that rust-analyzer's queries run on. It reads a file when a query first asks for it.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use opaque_project::{Cancel, Cancelled};
use ra_ap_base_db::{
    AnchoredPath, Crate, CratesMap, EditionedFileId, FileId, FileSourceRootInput, FileText, Nonce, SourceDatabase,
    SourceRoot, SourceRootId, SourceRootInput,
};
use ra_ap_hir_expand::proc_macro::ProcMacros;
use ra_ap_syntax::TextSize;
use salsa::plumbing::ZalsaDatabase;
use salsa::{Durability, EventKind};
use triomphe::Arc;

use super::files::Files;
use super::interface::Interface;
use super::runaway;

/// How many queries may run between two evictions. Each eviction makes the threads of a sweep wait for one another.
const QUERIES_PER_EVICTION: usize = 30_000;

#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    storage: salsa::Storage<Self>,
    pub(super) files: Arc<Files>,
    crates: Arc<CratesMap>,
    nonce: Nonce,
    queries_since_eviction: Arc<AtomicUsize>,
    /// rust-analyzer finds modules in source roots, which list every file. We go to the disk, and have one, empty.
    source_root: Option<(SourceRootInput, FileSourceRootInput)>,
}

impl Database {
    pub(super) fn new(files: Files, cancel: Cancel) -> Self {
        let queries_since_eviction = Arc::new(AtomicUsize::new(0));
        let executed = queries_since_eviction.clone();
        let on_event = move |event: salsa::Event| {
            if let EventKind::WillExecute { .. } = event.kind {
                if cancel.is_cancelled() {
                    unwind_cancelled();
                }
                executed.fetch_add(1, Ordering::Relaxed);
                runaway::count_query();
            }
        };
        let mut db = Self {
            storage: salsa::Storage::new(Some(Box::new(on_event))),
            files: Arc::new(files),
            crates: Arc::default(),
            nonce: Nonce::new(),
            queries_since_eviction,
            source_root: None,
        };
        let root = Arc::new(SourceRoot::new_local(Default::default()));
        db.source_root = Some((
            SourceRootInput::builder(root).durability(Durability::HIGH).new(&db),
            FileSourceRootInput::builder(SourceRootId(0)).durability(Durability::HIGH).new(&db),
        ));
        ra_ap_base_db::set_all_crates_with_durability(&mut db, [], Durability::HIGH);
        ProcMacros::init_default(&db, Durability::HIGH);
        ra_ap_hir_def::set_expand_proc_attr_macros(&mut db, true);
        db
    }

    /// The canonical path of a file.
    pub(crate) fn path(&self, file: FileId) -> PathBuf {
        self.files.path(file)
    }

    /// `None` for a file that nothing has used.
    pub(crate) fn file_id(&self, path: &Path) -> Option<FileId> {
        self.files.known(path)
    }

    /// The saved interface that a crate's names were resolved with.
    pub(crate) fn interface(&self, krate: Crate) -> Option<std::sync::Arc<Interface>> {
        self.files.interface(krate.data(self).root_file_id)
    }

    /// A file with all of its items, and with the offsets that it has on disk. `None` if nothing has used it.
    pub(crate) fn whole_file(&self, path: &Path, krate: Crate) -> Option<EditionedFileId> {
        Some(EditionedFileId::new(self, self.files.whole(self.file_id(path)?), krate.data(self).edition))
    }

    pub(crate) fn offset_in_file(&self, file: FileId, offset: TextSize) -> usize {
        self.files.offset_in_file(file, offset.into()) as usize
    }

    /// Whether its text may yet change, although it is a library's.
    pub(crate) fn is_held_back(&self, file: FileId) -> bool {
        self.files.holds_intrinsics(file)
    }

    pub(crate) fn file_length(&self, path: AnchoredPath<'_>) -> Option<u64> {
        self.files.length_of(path)
    }

    pub(crate) fn is_due_for_eviction(&self) -> bool {
        self.queries_since_eviction.load(Ordering::Relaxed) > QUERIES_PER_EVICTION
    }

    /// Drops the syntax trees, macro expansions and bodies that were used least lately. By itself, salsa does so only
    /// at an edit.
    pub(super) fn evict(&mut self) {
        salsa::Database::trigger_lru_eviction(self);
        let queries = self.queries_since_eviction.swap(0, Ordering::Relaxed);
        tracing::debug!("evicted after {queries} queries");
    }

    /// Runs queries with the database attached, as `hir_ty` needs.
    pub(super) fn query<T>(&self, ask: impl FnOnce(&Self) -> T) -> Result<T, Cancelled> {
        salsa::Cancelled::catch(AssertUnwindSafe(|| ra_ap_hir_ty::attach_db(self, || ask(self)))).map_err(|_| Cancelled)
    }

    fn only_source_root(&self) -> (SourceRootInput, FileSourceRootInput) {
        self.source_root.expect("`new` makes the source root")
    }
}

/// `None` if `work` runs more queries than any real source needs.
pub(crate) fn bounded<T>(db: &Database, work: impl FnOnce() -> T) -> Option<T> {
    runaway::within_budget(db.files.local_bytes(), work)
}

/// Unwinds to [`Database::query`], without running the panic hook.
pub(crate) fn unwind_cancelled() -> ! {
    panic::resume_unwind(Box::new(salsa::Cancelled::Local))
}

#[salsa::db]
impl salsa::Database for Database {}

const WRITES_GO_THROUGH_FILES: &str = "texts are set through `Files`, and there are no source roots to set";

#[salsa::db]
impl SourceDatabase for Database {
    fn file_text(&self, file: FileId) -> FileText {
        self.files.text_input(self, file)
    }

    fn resolve_path(&self, path: AnchoredPath<'_>) -> Option<FileId> {
        self.files.resolve(self, path)
    }

    fn source_root(&self, _: SourceRootId) -> SourceRootInput {
        self.only_source_root().0
    }

    fn file_source_root(&self, _: FileId) -> FileSourceRootInput {
        self.only_source_root().1
    }

    fn crates_map(&self) -> Arc<CratesMap> {
        self.crates.clone()
    }

    fn nonce_and_revision(&self) -> (Nonce, salsa::Revision) {
        (self.nonce, self.zalsa().current_revision())
    }

    fn line_column(&self, file: FileId, offset: TextSize) -> Result<(u32, u32), ()> {
        let before = self.file_text(file).text(self).get(..offset.into()).ok_or(())?;
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Ok((before.matches('\n').count() as u32, (before.len() - line_start) as u32))
    }

    fn set_file_text(&mut self, _: FileId, _: &str) {
        unreachable!("{WRITES_GO_THROUGH_FILES}")
    }

    fn set_file_text_with_durability(&mut self, _: FileId, _: &str, _: Durability) {
        unreachable!("{WRITES_GO_THROUGH_FILES}")
    }

    fn set_file_source_root_with_durability(&mut self, _: FileId, _: SourceRootId, _: Durability) {
        unreachable!("{WRITES_GO_THROUGH_FILES}")
    }

    fn set_source_root_with_durability(&mut self, _: SourceRootId, _: Arc<SourceRoot>, _: Durability) {
        unreachable!("{WRITES_GO_THROUGH_FILES}")
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Database")
    }
}
