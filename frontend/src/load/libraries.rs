//! Which crates have a saved interface, and which are still to get one.

use opaque_project::Options;
use ra_ap_base_db::{CrateBuilderId, FileId};
use rustc_hash::FxHashMap;

use super::description::Description;
use super::files::Files;
use super::interface::Interface;
use super::interface_store::{Key, Lineage, Store};

#[derive(Clone, Default)]
pub(super) struct Libraries {
    store: Option<Store>,
    /// Of the crates whose interface is in the store. `None` for one that cannot have any.
    lineages: FxHashMap<CrateBuilderId, Option<Lineage>>,
}

impl Libraries {
    pub(super) fn new(options: &Options) -> Self {
        Libraries { store: Store::new(options), lineages: FxHashMap::default() }
    }

    /// The root that name resolution is to start from, if an interface was saved.
    pub(super) fn abridged_root(&self, description: &Description, files: &Files) -> Option<(FileId, Lineage)> {
        let (interface, lineage) = self.store.as_ref()?.read(&self.key(description, files)?)?;
        Some((files.abridged_root(description.root, lineage, interface), lineage))
    }

    pub(super) fn note_saved(&mut self, id: CrateBuilderId, lineage: Lineage) {
        self.lineages.insert(id, Some(lineage));
    }

    pub(super) fn is_due(&self, id: CrateBuilderId) -> bool {
        self.store.is_some() && !self.lineages.contains_key(&id)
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
        let lineage =
            written.and_then(|it| it.inspect_err(|error| tracing::warn!("cannot save an interface: {error}")).ok());
        self.lineages.insert(id, lineage);
    }

    fn key(&self, description: &Description, files: &Files) -> Option<Key> {
        let lineages: Option<Vec<_>> = description.dependencies.iter().map(|it| *self.lineages.get(&it.id)?).collect();
        Key::new(description, &files.path(description.root), &lineages?)
    }
}
