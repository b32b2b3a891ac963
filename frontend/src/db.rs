//! The database as queries see it, and the ids that all threads share.
//!
//! Each id of the solver's is the number of a salsa key, so a query about it needs no lookup.

use std::ops::Deref;

use opaque_solver::{CrateId, DefId};
use opaque_typeck::SourceProgram;
use ra_ap_base_db::{Crate, SourceDatabase};
use salsa::plumbing::{AsId, FromId};

use crate::def::Def;
use crate::load::{self, Database};

#[salsa::db]
pub(crate) trait Db: SourceDatabase + SourceProgram {
    fn loaded(&self) -> &Database;
}

#[salsa::db]
impl Db for Database {
    fn loaded(&self) -> &Database {
        self
    }
}

impl Deref for dyn Db + '_ {
    type Target = Database;

    fn deref(&self) -> &Database {
        self.loaded()
    }
}

/// A [`DefId`] as the argument of a query.
#[salsa::interned(revisions = usize::MAX)]
pub(crate) struct DefKey<'db> {
    #[returns(copy)]
    def: Def,
}

impl DefKey<'_> {
    pub(crate) fn id(self) -> DefId {
        DefId(number_of(self))
    }
}

impl From<DefId> for DefKey<'_> {
    fn from(id: DefId) -> Self {
        numbered(id.0)
    }
}

impl dyn Db + '_ {
    pub(crate) fn id(&self, def: impl Into<Def>) -> DefId {
        DefKey::new(self, def.into()).id()
    }

    pub(crate) fn def(&self, id: DefId) -> Def {
        DefKey::from(id).def(self)
    }

    pub(crate) fn crate_id(&self, krate: Crate) -> CrateId {
        CrateId(number_of(krate))
    }

    pub(crate) fn krate(&self, id: CrateId) -> Crate {
        numbered(id.0)
    }

    pub(crate) fn crate_of(&self, def: DefId) -> CrateId {
        self.crate_id(self.def(def).module(self).krate(self))
    }

    pub(crate) fn is_std(&self, krate: CrateId) -> bool {
        load::is_std(self, self.krate(krate))
    }

    pub(crate) fn is_local(&self, krate: CrateId) -> bool {
        self.krate(krate).data(self).origin.is_local()
    }
}

/// Of a key that salsa never frees, and so gives no generation.
pub(crate) fn number_of(key: impl AsId) -> u32 {
    key.as_id().as_bits() as u32
}

pub(crate) fn numbered<Key: FromId>(number: u32) -> Key {
    Key::from_id(salsa::Id::from_bits(number.into()))
}

/// Ends the iteration of a query that needs its own result. In a wrong program, such as `type A = Vec<A>`, each round
/// would give another.
pub(crate) fn settled<T: Clone>(cycle: &salsa::Cycle<'_>, last: &T, new: T) -> T {
    if cycle.iteration() < 2 { new } else { last.clone() }
}
