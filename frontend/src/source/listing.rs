//! Lists items, and what lowering knows of them beyond what the checker asks.

use std::path::Path;

use opaque_solver::{CrateId, DefId, Ty};

use crate::items::{defining, generics, opaques, walk};
use crate::{AliasUsage, Snapshot};

impl Snapshot<'_> {
    /// As a program's `items_of_crate`, for one file and in source order, as the first selected crate that includes it
    /// sees it.
    pub fn items_of_file(&self, path: &Path) -> Vec<DefId> {
        self.home_of(path).map(|(krate, file)| walk::items_of_file(self.db, krate, file).to_vec()).unwrap_or_default()
    }

    pub fn alias_usage(&self, krate: CrateId) -> AliasUsage {
        defining::alias_usage(self.db, self.db.krate(krate))
    }

    /// For each generic parameter, its default, in terms of the parameters before it.
    pub fn generic_defaults(&self, def: DefId) -> Vec<Option<Ty>> {
        (0..self.db.generics(def).params.len()).map(|index| generics::default_argument(self.db, def, index)).collect()
    }

    /// The indices of the lifetime parameters that an opaque would capture in an edition, if it had no `use<..>`.
    pub fn implicit_captures(&self, opaque: DefId, edition: u16) -> Vec<u32> {
        opaques::implicit_captures(self.db, opaque, edition)
    }
}
