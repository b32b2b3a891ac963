//! The program at one moment, as seen from the crates that a question is about.

use opaque_solver::CrateId;
use opaque_typeck::SourceProgram;
use ra_ap_base_db::Crate;

use crate::db::Db;
use crate::{Cancelled, Project};

/// A project as it is now.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(crate) db: &'a dyn Db,
    pub(crate) project: &'a Project,
    /// The crate to read a file in, of several that include it.
    pub(crate) preferred_crate: Option<Crate>,
}

impl Project {
    /// Asks about the project as it was at the last [`Project::focus_on`].
    pub fn ask<T>(&self, question: impl FnOnce(&Snapshot<'_>) -> T) -> Result<T, Cancelled> {
        self.query(|db| question(&Snapshot { db, project: self, preferred_crate: None }))
    }
}

impl<'a> Snapshot<'a> {
    pub fn program(&self) -> &'a dyn SourceProgram {
        self.db
    }

    /// The same program, in which the files of `krate` are read as parts of it.
    pub fn seen_from(&self, krate: CrateId) -> Snapshot<'a> {
        Snapshot { preferred_crate: Some(self.db.krate(krate)), ..*self }
    }
}
