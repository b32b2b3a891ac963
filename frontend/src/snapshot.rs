//! The program at one moment, and the ids of its crates and items.

use std::rc::Rc;
use std::sync::Arc;

use opaque_solver::{CrateId, DefId};
use opaque_typeck::body::Body;
use ra_ap_base_db::Crate;
use ra_ap_span::Edition;

use crate::def::Def;
use crate::load::Database;
use crate::tables::Memos;
use crate::{Cancelled, Project, Tables};

/// A project as it is now.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(crate) db: &'a Database,
    pub(crate) project: &'a Project,
    pub(crate) tables: &'a Tables,
    pub(crate) replaced_body: Option<(DefId, &'a Arc<Body>)>,
    /// The crate to read a file in, of several that include it.
    pub(crate) preferred_crate: Option<Crate>,
}

impl Tables {
    /// Asks about a project, which must not have changed since [`Tables::catch_up`].
    pub fn query<T>(&self, project: &Project, ask: impl FnOnce(&Snapshot<'_>) -> T) -> Result<T, Cancelled> {
        project.query(|db| ask(&Snapshot { db, project, tables: self, replaced_body: None, preferred_crate: None }))
    }
}

/// Lets another thread ask about the same project, with ids and tables of its own. A change to the project waits until
/// every fork is dropped.
pub struct Fork {
    project: Project,
    focus: Vec<Crate>,
    library_user: Option<Crate>,
}

impl Fork {
    /// The tables are caught up.
    pub fn open(self) -> (Project, Tables) {
        (self.project, Tables { focus: self.focus, library_user: self.library_user, ..Tables::default() })
    }
}

impl<'a> Snapshot<'a> {
    pub fn fork(&self) -> Fork {
        Fork { project: self.project.fork(), focus: self.tables.focus.clone(), library_user: self.tables.library_user }
    }

    /// Whether long work should pause for [`Project::evict_if_due`].
    pub fn is_due_for_eviction(&self) -> bool {
        self.db.is_due_for_eviction()
    }

    /// The same program with another body for `owner`, to try an edit without making it.
    pub fn with_body(&self, owner: DefId, body: &'a Arc<Body>) -> Snapshot<'a> {
        Snapshot { replaced_body: Some((owner, body)), ..*self }
    }

    /// The same program, in which the files of `krate` are read as parts of it.
    pub fn seen_from(&self, krate: CrateId) -> Snapshot<'a> {
        Snapshot { preferred_crate: Some(self.krate(krate)), ..*self }
    }

    pub(crate) fn id(&self, def: impl Into<Def>) -> DefId {
        let def = def.into();
        DefId(self.tables.defs.find(&def).unwrap_or_else(|| {
            let module = def.module(self.db);
            let (krate, is_in_a_body) = (self.crate_id(module.krate(self.db)), module.block(self.db).is_some());
            self.tables.def_crates.borrow_mut().push(krate);
            let number = self.tables.defs.number(def);
            if !is_in_a_body && !matches!(def, Def::Fn(_) | Def::Opaque(..)) {
                self.tables.apart_from_functions.borrow_mut().insert(DefId(number));
            }
            number
        }))
    }

    pub(crate) fn def(&self, id: DefId) -> Def {
        self.tables.defs.value(id.0)
    }

    pub(crate) fn crate_id(&self, krate: Crate) -> CrateId {
        CrateId(self.tables.crates.number(krate))
    }

    pub(crate) fn krate(&self, id: CrateId) -> Crate {
        self.tables.crates.value(id.0)
    }

    pub(crate) fn crate_of(&self, def: DefId) -> CrateId {
        self.tables.def_crates.borrow()[def.0 as usize]
    }

    pub(crate) fn crate_memos(&self, krate: CrateId) -> Rc<Memos> {
        self.tables.memos.borrow_mut().entry(krate).or_default().clone()
    }

    pub(crate) fn memos(&self, def: DefId) -> Rc<Memos> {
        self.crate_memos(self.crate_of(def))
    }
}

pub(crate) fn year(edition: Edition) -> u16 {
    match edition {
        Edition::Edition2015 => 2015,
        Edition::Edition2018 => 2018,
        Edition::Edition2021 => 2021,
        Edition::Edition2024 => 2024,
    }
}
