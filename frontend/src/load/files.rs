//! The files that queries have asked for, and the editor's texts that override them.
//!
//! Both a file's text and the answer to "is there a file at this path?" are salsa inputs made on first use, so nothing
//! is listed or read ahead, and creating or deleting a file redoes only the name resolution that looked for it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use opaque_project::Stamp;
use opaque_project::paths::{canonical, without_dots};
use parking_lot::{Mutex, RwLock};
use ra_ap_base_db::{AnchoredPath, FileId, FileText};
use rustc_hash::FxHashMap;
use salsa::{Database, Durability, Setter};

use super::interface::Interface;
use super::interface_store::Fingerprint;
use super::limits::Refusal;
use super::origin::Origin;
use super::prepare::{self, Abridged};
use super::{embedded, std_crates};

/// The texts of the files that are open in the editor.
pub(super) type Overlays = Arc<DashMap<PathBuf, Arc<str>>>;

pub(super) struct Files {
    table: RwLock<Table>,
    lookups: DashMap<PathBuf, Lookup>,
    overlays: Overlays,
    refusals: Mutex<BTreeMap<PathBuf, Refusal>>,
    local_bytes: AtomicUsize,
    /// The local files whose length `include_bytes!` has asked for.
    measured: DashMap<PathBuf, Stamp>,
    /// The intrinsics of `core::arch` are a third of std's cost, so their files are empty until a local file wants them.
    wants_intrinsics: AtomicBool,
    has_intrinsics: AtomicBool,
}

#[derive(Default)]
struct Table {
    /// A library's file may be there whole, and once more for each interface of a crate that has it.
    ids: FxHashMap<PathBuf, Vec<FileId>>,
    files: Vec<Arc<File>>,
}

struct File {
    path: PathBuf,
    origin: Origin,
    /// Of the crate that reached it.
    interface: Option<(Fingerprint, Arc<Interface>)>,
    /// The path that led here, symbolic links unresolved. As in rustc, modules are looked for beside it.
    reached_by: Mutex<PathBuf>,
    input: OnceLock<FileText>,
    read: Mutex<Reading>,
    /// Whether its text has ever come from the editor.
    is_being_edited: AtomicBool,
}

/// What was found when a file was last read.
#[derive(Default)]
struct Reading {
    /// The text as given. Not kept for the files of libraries, which can be read again.
    given: Option<Arc<str>>,
    stamp: Stamp,
}

#[salsa::input]
struct Lookup {
    #[returns(copy)]
    found: Option<FileId>,
}

impl Files {
    pub(super) fn new(overlays: Overlays) -> Self {
        let (table, lookups, refusals, local_bytes, measured, wants_intrinsics, has_intrinsics) = Default::default();
        Self { table, lookups, overlays, refusals, local_bytes, measured, wants_intrinsics, has_intrinsics }
    }

    /// The size of the local files, as each was first read.
    pub(super) fn local_bytes(&self) -> usize {
        self.local_bytes.load(Ordering::Relaxed)
    }

    pub(super) fn origin(&self, id: FileId) -> Origin {
        self.file(id).origin
    }

    pub(super) fn holds_intrinsics(&self, id: FileId) -> bool {
        self.file(id).holds_intrinsics()
    }

    /// The id of a crate's root, which need not exist.
    pub(super) fn root(&self, path: &Path, origin: Origin) -> FileId {
        self.intern(canonical(path), path, origin, None)
    }

    /// The same root as an interface has it. The modules that are found from there are abridged too.
    pub(super) fn abridged_root(&self, root: FileId, fingerprint: Fingerprint, interface: Arc<Interface>) -> FileId {
        let root = self.file(root);
        let reached_by = root.reached_by.lock().clone();
        self.intern(root.path.clone(), &reached_by, root.origin, Some((fingerprint, interface)))
    }

    pub(super) fn interface(&self, id: FileId) -> Option<Arc<Interface>> {
        self.file(id).interface.clone().map(|(_, interface)| interface)
    }

    /// The same file with all of its items.
    pub(super) fn whole(&self, id: FileId) -> FileId {
        let file = self.file(id);
        let reached_by = file.reached_by.lock().clone();
        self.intern(file.path.clone(), &reached_by, file.origin, None)
    }

    /// Where an offset in the database's text is in the file.
    pub(super) fn offset_in_file(&self, id: FileId, offset: u32) -> u32 {
        self.abridged(&self.file(id)).map_or(offset, |abridged| abridged.offset_in_file(offset))
    }

    /// A file that is open in the editor is never abridged.
    fn abridged<'f>(&self, file: &'f File) -> Option<&'f Abridged> {
        let (_, interface) = file.interface.as_ref().filter(|_| !self.overlays.contains_key(&file.path))?;
        interface.source(&file.path)?.abridged.as_ref()
    }

    /// The id that name resolution uses, which is an abridged one if there is any.
    pub(super) fn known(&self, path: &Path) -> Option<FileId> {
        self.views(path).into_iter().min_by_key(|&id| self.file(id).interface.is_none())
    }

    fn views(&self, path: &Path) -> Vec<FileId> {
        self.table.read().ids.get(path).cloned().unwrap_or_default()
    }

    pub(super) fn path(&self, id: FileId) -> PathBuf {
        self.file(id).path.clone()
    }

    pub(super) fn resolve(&self, db: &dyn Database, relative: AnchoredPath<'_>) -> Option<FileId> {
        let anchor = self.file(relative.anchor);
        let path = anchor.reached_by.lock().parent()?.join(relative.path);
        if anchor.origin != Origin::Local {
            return self.find_in_library(&without_dots(&path), &anchor);
        }
        let look_up = || Lookup::builder(self.find_local(&path)).durability(Durability::MEDIUM).new(db);
        let lookup = *self.lookups.entry(path.clone()).or_insert_with(look_up);
        lookup.found(db)
    }

    pub(super) fn length_of(&self, relative: AnchoredPath<'_>) -> Option<u64> {
        let anchor = self.file(relative.anchor);
        let path = anchor.reached_by.lock().parent()?.join(relative.path);
        if anchor.origin == Origin::Local {
            self.measured.insert(canonical(&path), Stamp::of_metadata(&path));
        }
        Some(fs::metadata(path).ok()?.len())
    }

    pub(super) fn text_input(&self, db: &dyn Database, id: FileId) -> FileText {
        let file = self.file(id);
        *file.input.get_or_init(|| {
            let text = self.read(&file);
            file.is_being_edited.store(self.is_overridden(&file.path), Ordering::Relaxed);
            self.local_bytes.fetch_add(if file.origin == Origin::Local { text.len() } else { 0 }, Ordering::Relaxed);
            FileText::builder(text, id).durability(file.durability()).new(db)
        })
    }

    /// The text as it was given, which the database's offsets refer to.
    pub(super) fn given_text(&self, path: &Path) -> Option<Arc<str>> {
        let kept = self.known(path).and_then(|id| self.file(id).read.lock().given.clone());
        kept.or_else(|| self.current_text(path).ok().flatten())
    }

    pub(super) fn refusal(&self, db: &dyn Database, id: FileId) -> Option<Refusal> {
        self.text_input(db, id);
        self.refusals.lock().get(&self.path(id)).cloned()
    }

    /// Of all the files that were read, in the order of their paths.
    pub(super) fn refusals(&self) -> Vec<Refusal> {
        self.refusals.lock().values().cloned().collect()
    }

    /// Empties a file until it is read again. Returns false if it was refused already.
    pub(super) fn refuse(&self, db: &mut dyn Database, id: FileId, refusal: Refusal) -> bool {
        let (file, input) = (self.file(id), self.text_input(db, id));
        input.set_text(db).with_durability(file.durability()).to("".into());
        self.refusals.lock().insert(file.path.clone(), refusal).is_none()
    }

    /// Reads again the files at or below `paths`, and looks again for those that modules asked for. Returns whether
    /// the [environment](super::Database::depend_on_environment) has changed.
    pub(super) fn refresh(&self, db: &mut dyn Database, paths: &[PathBuf]) -> bool {
        let is_affected = |path: &Path| paths.iter().any(|changed| path.starts_with(changed));

        // Typing in a file that is open, and was found, makes no file come or go.
        let is_typed_in = |path: &PathBuf| {
            self.overlays.contains_key(path) && self.lookups.get(path).is_some_and(|it| it.found(db).is_some())
        };
        if paths.iter().all(|path| is_typed_in(path) && !self.measured.contains_key(path)) {
            return self.reread_all(db, paths.iter().flat_map(|path| self.views(path)).collect());
        }
        let lookups: Vec<_> = self.lookups.iter().map(|entry| (entry.key().clone(), *entry.value())).collect();
        for (path, lookup) in lookups {
            let before = lookup.found(db);
            // A missing file may be behind a link, so there is no telling from its path.
            if before.is_none_or(|id| is_affected(&path) || is_affected(&self.file(id).path)) {
                let now = self.find_local(&path);
                if now != before {
                    lookup.set_found(db).to(now);
                }
            }
        }

        let measured = self.measured.len();
        self.measured.retain(|path, stamp| !is_affected(path) || stamp.holds(path));
        let has_new_lengths = self.measured.len() != measured;

        let affected: Vec<_> =
            self.table.read().ids.iter().filter(|it| is_affected(it.0)).flat_map(|it| it.1.clone()).collect();
        self.reread_all(db, affected) || has_new_lengths
    }

    /// Returns whether a library's file is among them.
    fn reread_all(&self, db: &mut dyn Database, files: Vec<FileId>) -> bool {
        files.iter().for_each(|&id| _ = self.reread(db, id));
        files.iter().any(|&id| self.origin(id) != Origin::Local)
    }

    pub(super) fn is_overridden(&self, path: &Path) -> bool {
        self.overlays.contains_key(path)
    }

    pub(super) fn overrides_any_of(&self, interface: &Interface) -> bool {
        self.overlays.iter().any(|overlay| interface.source(overlay.key()).is_some())
    }

    /// Fills the files of intrinsics, if they have come to be wanted. Returns whether that changed the database.
    pub(super) fn admit_intrinsics(&self, db: &mut dyn Database) -> bool {
        if !self.wants_intrinsics.load(Ordering::Relaxed) || self.has_intrinsics.swap(true, Ordering::Relaxed) {
            return false;
        }
        let ids: Vec<_> = self.table.read().ids.values().flatten().copied().collect();
        ids.into_iter().filter(|&id| self.file(id).holds_intrinsics() && self.reread(db, id)).count() > 0
    }

    /// Brings a file's text up to date. Returns whether that changed the database.
    fn reread(&self, db: &mut dyn Database, id: FileId) -> bool {
        let file = self.file(id);
        let Some(&input) = file.input.get() else { return false };
        let text = self.read(&file);
        let differs = text != *input.text(db);
        if differs {
            file.is_being_edited.fetch_or(self.is_overridden(&file.path), Ordering::Relaxed);
            input.set_text(db).with_durability(file.durability()).to(text);
        }
        differs
    }

    /// The state of every local file that was read or looked for in vain.
    pub(super) fn stamps(&self, db: &dyn Database) -> Vec<(PathBuf, Stamp)> {
        let table = self.table.read();
        let read = table.files.iter().filter(|file| file.origin == Origin::Local && file.input.get().is_some());
        let missing = self.lookups.iter().filter(|lookup| lookup.found(db).is_none());
        read.map(|file| (file.reached_by.lock().clone(), file.read.lock().stamp))
            .chain(missing.map(|lookup| (lookup.key().clone(), Stamp::Missing)))
            .chain(self.measured.iter().map(|file| (file.key().clone(), *file.value())))
            .collect()
    }

    fn file(&self, id: FileId) -> Arc<File> {
        self.table.read().files[id.index() as usize].clone()
    }

    fn intern(
        &self,
        path: PathBuf,
        reached_by: &Path,
        origin: Origin,
        interface: Option<(Fingerprint, Arc<Interface>)>,
    ) -> FileId {
        let Table { ids, files } = &mut *self.table.write();
        let (views, fingerprint) = (ids.entry(path.clone()).or_default(), interface.as_ref().map(|it| it.0));
        let is_same = |id: &FileId| files[id.index() as usize].interface.as_ref().map(|it| it.0) == fingerprint;
        let id = views.iter().copied().find(is_same).unwrap_or_else(|| {
            let id = FileId::from_raw(files.len() as u32);
            let (reached_by, input, read, is_being_edited) = Default::default();
            files.push(Arc::new(File { path, origin, interface, reached_by, input, read, is_being_edited }));
            views.push(id);
            id
        });
        *files[id.index() as usize].reached_by.lock() = reached_by.to_owned();
        id
    }

    fn find_local(&self, path: &Path) -> Option<FileId> {
        let real = canonical(path);
        (self.overlays.contains_key(&real) || real.is_file()).then(|| self.intern(real, path, Origin::Local, None))
    }

    fn find_in_library(&self, path: &Path, anchor: &File) -> Option<FileId> {
        let is_left_out = anchor.origin == Origin::Std && std_crates::is_left_out(path);
        let exists = || embedded::text(path).is_some() || path.is_file();
        (!is_left_out && exists()).then(|| self.intern(path.to_owned(), path, anchor.origin, anchor.interface.clone()))
    }

    /// `None` if there is no such file.
    fn current_text(&self, path: &Path) -> Result<Option<Arc<str>>, Refusal> {
        if let Some(overlay) = self.overlays.get(path) {
            return Ok(Some(overlay.clone()));
        }
        embedded::text(path).map_or_else(|| prepare::read_from_disk(path), |text| Ok(Some(text.into())))
    }

    /// The text for the database.
    fn read(&self, file: &File) -> triomphe::Arc<str> {
        if file.holds_intrinsics() && !self.has_intrinsics.load(Ordering::Relaxed) {
            return "".into();
        }
        if let Some(abridged) = self.abridged(file) {
            *file.read.lock() = Reading::default();
            return abridged.text.as_str().into();
        }
        let is_whole = file.origin == Origin::Local || self.overlays.contains_key(&file.path);
        let current = self.current_text(&file.path);
        let given = current.clone().ok().flatten();
        let prepared = current.and_then(|given| {
            let given = given.unwrap_or_default();
            self.wants_intrinsics.fetch_or(is_whole && std_crates::names_intrinsics(&given), Ordering::Relaxed);
            if is_whole {
                prepare::whole(&file.path, &given)
            } else {
                prepare::skimmed(&file.path, &given, file.origin)
            }
        });
        let given = given.filter(|_| is_whole);
        let stamp = match &given {
            Some(text) => Stamp::of_bytes(text.as_bytes()),
            None if is_whole => Stamp::of_contents(&file.path),
            None => Stamp::Missing,
        };
        *file.read.lock() = Reading { given, stamp };
        match &prepared {
            Ok(_) => self.refusals.lock().remove(&file.path),
            Err(refusal) => self.refusals.lock().insert(file.path.clone(), refusal.clone()),
        };
        prepared.unwrap_or_else(|_| "".into())
    }
}

impl File {
    fn holds_intrinsics(&self) -> bool {
        self.origin == Origin::Std && std_crates::holds_intrinsics(&self.path)
    }

    /// After an edit, salsa need not look at what rests on more durable inputs alone. The first edit of a file lowers its
    /// durability, which costs about as much as adding an item to it.
    fn durability(&self) -> Durability {
        match self.origin {
            Origin::Local if self.is_being_edited.load(Ordering::Relaxed) => Durability::LOW,
            Origin::Local => Durability::MEDIUM,
            _ => Durability::HIGH,
        }
    }
}
