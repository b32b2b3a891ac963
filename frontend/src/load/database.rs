//! The salsa database that all queries run on, ours and rust-analyzer's.
//! It reads a file when a query first asks for it.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use dashmap::DashMap;
use opaque_project::{Cancel, Cancelled};
use opaque_solver::Gap;
use ra_ap_base_db::{
    AnchoredPath, Crate, CratesMap, EditionedFileId, FileId, FileSourceRootInput, FileText, Nonce, SourceDatabase,
    SourceRoot, SourceRootId, SourceRootInput,
};
use ra_ap_hir_expand::proc_macro::ProcMacros;
use ra_ap_syntax::TextSize;
use rustc_hash::FxHashMap;
use salsa::plumbing::ZalsaDatabase;
use salsa::{Durability, EventKind, Setter};
use triomphe::Arc;

use super::description::Description;
use super::files::Files;
use super::interface::Interface;
use super::runaway;

/// How many queries may run between two evictions. Each eviction makes the threads of a sweep wait for one another.
const QUERIES_PER_EVICTION: usize = 20_000;

#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    storage: salsa::Storage<Self>,
    pub(super) files: Arc<Files>,
    crates: Arc<CratesMap>,
    pub(super) descriptions: std::sync::Arc<FxHashMap<Crate, std::sync::Arc<Description>>>,
    pub(super) std: Option<Crate>,
    has_embedded_std: bool,
    /// For a library, a derive that its saved interface left out, and that failed when it was asked for.
    pub(crate) failed_derives: Arc<DashMap<Crate, Gap>>,
    nonce: Nonce,
    cancel: Cancel,
    was_cancelled: Arc<AtomicBool>,
    queries_since_eviction: Arc<AtomicUsize>,
    /// rust-analyzer finds modules in source roots, which list every file. We go to the disk, and have one, empty.
    source_root: Option<(SourceRootInput, FileSourceRootInput)>,
}

/// Stands for all that queries read, and that is no input by itself.
#[salsa::input(singleton)]
struct Environment {
    #[returns(copy)]
    edits: u64,
}

impl Database {
    pub(super) fn new(files: Files, cancel: Cancel, has_embedded_std: bool) -> Self {
        let queries_since_eviction = Arc::new(AtomicUsize::new(0));
        let (executed, asked_to_stop) = (queries_since_eviction.clone(), cancel.clone());
        let on_event = move |event: salsa::Event| {
            if let EventKind::WillExecute { .. } = event.kind {
                if asked_to_stop.is_cancelled() {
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
            descriptions: Default::default(),
            std: None,
            has_embedded_std,
            failed_derives: Arc::default(),
            nonce: Nonce::new(),
            cancel,
            was_cancelled: Arc::default(),
            queries_since_eviction,
            source_root: None,
        };
        let root = Arc::new(SourceRoot::new_local(Default::default()));
        db.source_root = Some((
            SourceRootInput::builder(root).durability(Durability::HIGH).new(&db),
            FileSourceRootInput::builder(SourceRootId(0)).durability(Durability::HIGH).new(&db),
        ));
        ra_ap_base_db::set_all_crates_with_durability(&mut db, [], Durability::HIGH);
        _ = Environment::builder(0).durability(Durability::HIGH).new(&db);
        ProcMacros::init_default(&db, Durability::HIGH);
        ra_ap_hir_def::set_expand_proc_attr_macros(&mut db, true);
        db
    }

    /// Makes the running query depend on the texts of all libraries, on which of their files are open in the editor, and
    /// on the lengths of included files. They seldom change.
    pub(crate) fn depend_on_environment(&self) {
        Environment::get(self).edits(self);
    }

    pub(super) fn note_new_environment(&mut self) {
        let environment = Environment::get(self);
        let edits = environment.edits(self);
        environment.set_edits(self).with_durability(Durability::HIGH).to(edits + 1);
    }

    pub(crate) fn description(&self, krate: Crate) -> &Description {
        &self.descriptions[&krate]
    }

    pub(crate) fn std_crate(&self) -> Crate {
        self.std.expect("std is loaded first")
    }

    /// Whether std is the embedded one, which lacks many of the real one's items and impls.
    pub(crate) fn has_embedded_std(&self) -> bool {
        self.has_embedded_std
    }

    /// Whether a library's file is open in the editor.
    pub(crate) fn is_overridden(&self, path: &Path) -> bool {
        self.depend_on_environment();
        self.files.is_overridden(path)
    }

    /// Whether one of an interface's files is open in the editor, which shows name resolution all of it.
    pub(crate) fn overrides_any_of(&self, interface: &Interface) -> bool {
        self.depend_on_environment();
        self.files.overrides_any_of(interface)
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
        self.depend_on_environment();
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

    /// What salsa keeps for each query, without what the results hold on the heap.
    pub(super) fn log_memory(&self) {
        if !tracing::enabled!(tracing::Level::DEBUG) {
            return;
        }
        let usage = <dyn salsa::Database>::memory_usage(self);
        let row =
            |it: &salsa::IngredientInfo| (it.size_of_metadata() + it.size_of_fields(), it.count(), it.debug_name());
        let mut rows = Vec::from_iter(usage.structs.iter().chain(usage.queries.values()).map(row));
        rows.sort_unstable();
        for (bytes, count, name) in rows.into_iter().rev().take_while(|&(bytes, ..)| bytes >= 1 << 20) {
            tracing::debug!("{} MiB in {count} of {name}", bytes >> 20);
        }
    }

    /// Runs queries with the database attached, as `hir_ty` needs.
    pub(super) fn query<T>(&self, ask: impl FnOnce(&Self) -> T) -> Result<T, Cancelled> {
        match salsa::Cancelled::catch(AssertUnwindSafe(|| ra_ap_hir_ty::attach_db(self, || ask(self)))) {
            Ok(answer) => Ok(answer),
            Err(salsa::Cancelled::PropagatedPanic) if !self.cancel.is_cancelled() => {
                panic::resume_unwind(Box::new("a query that this one waited for has panicked"))
            }
            Err(_) => {
                self.was_cancelled.store(true, Ordering::Relaxed);
                Err(Cancelled)
            }
        }
    }

    pub(crate) fn unwind_if_cancelled(&self) {
        if self.cancel.is_cancelled() {
            unwind_cancelled();
        }
    }

    /// salsa takes a query that may be in a cycle, and that was unwound, for one that panicked, until it is told.
    pub(super) fn recover_from_cancellation(&mut self) {
        if self.was_cancelled.swap(false, Ordering::Relaxed) {
            salsa::Database::trigger_cancellation(self);
        }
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
