//! Which crates have a saved interface, and which are still to get one.

use opaque_project::Options;
use ra_ap_base_db::{CrateBuilderId, FileId};
use rustc_hash::FxHashMap;

use super::description::Description;
use super::files::Files;
use super::interface::Interface;
use super::interface_store::{Fingerprint, Key, Store};

#[derive(Clone, Default)]
pub(super) struct Libraries {
    store: Option<Store>,
    /// Of the crates whose interface is in the store. `None` for one that cannot have any.
    fingerprints: FxHashMap<CrateBuilderId, Option<Fingerprint>>,
}

impl Libraries {
    pub(super) fn new(options: &Options) -> Self {
        Libraries { store: Store::new(options), fingerprints: FxHashMap::default() }
    }

    /// The root that name resolution is to start from, if an interface was saved.
    pub(super) fn abridged_root(&self, description: &Description, files: &Files) -> Option<(FileId, Fingerprint)> {
        let (interface, fingerprint) = self.store.as_ref()?.read(&self.key(description, files)?)?;
        Some((files.abridged_root(description.root, fingerprint, interface), fingerprint))
    }

    pub(super) fn note_saved(&mut self, id: CrateBuilderId, fingerprint: Fingerprint) {
        self.fingerprints.insert(id, Some(fingerprint));
    }

    pub(super) fn is_due(&self, id: CrateBuilderId) -> bool {
        self.store.is_some() && !self.fingerprints.contains_key(&id)
    }

    /// Its dependencies must have had their turn.
    pub(super) fn can_save(&self, description: &Description, files: &Files) -> bool {
        self.key(description, files).is_some()
    }

    /// Gives a crate its turn, which ends without an interface if none could be made.
    pub(super) fn save(
        &mut self,
        id: CrateBuilderId,
        description: &Description,
        files: &Files,
        made: Option<Interface>,
    ) {
        let written = (|| Some(self.store.as_ref()?.write(&self.key(description, files)?, made?)))();
        let fingerprint =
            written.and_then(|it| it.inspect_err(|error| tracing::warn!("cannot save an interface: {error}")).ok());
        self.fingerprints.insert(id, fingerprint);
    }

    fn key(&self, description: &Description, files: &Files) -> Option<Key> {
        let fingerprints: Option<Vec<_>> =
            description.dependencies.iter().map(|it| *self.fingerprints.get(&it.id)?).collect();
        Key::new(description, &files.path(description.root), &fingerprints?)
    }
}
