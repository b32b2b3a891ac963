//! Puts crates into the database: std's, Cargo's units and single files. They are only ever added, when first needed.

use std::path::Path;
use std::sync::Arc;

use opaque_project::{Options, Platform};
use ra_ap_base_db::target::{Arch, TargetData};
use ra_ap_base_db::{
    Crate, CrateBuilderId, CrateDisplayName, CrateGraphBuilder, CrateName, CrateWorkspaceData, CratesIdMap,
    DependencyBuilder,
};
use ra_ap_cfg::CfgOptions;
use ra_ap_hir_expand::change::ChangeWithProcMacros;
use ra_ap_hir_expand::proc_macro::ProcMacro;
use ra_ap_intern::Symbol;
use rustc_hash::FxHashMap;

use super::description::{Dependency, Description};
use super::files::Files;
use super::interface::Interface;
use super::libraries::Libraries;
use super::{Database, proc_macros};

#[derive(Clone)]
pub(super) struct Crates {
    builder: CrateGraphBuilder,
    shared: triomphe::Arc<CrateWorkspaceData>,
    ids: FxHashMap<Arc<Description>, CrateBuilderId>,
    descriptions: FxHashMap<CrateBuilderId, Arc<Description>>,
    macros: FxHashMap<CrateBuilderId, Vec<ProcMacro>>,
    has_new_macros: bool,
    in_database: CratesIdMap,
    libraries: Libraries,
}

impl Crates {
    pub(super) fn new(platform: &Platform, options: &Options) -> Self {
        let target = TargetData { data_layout: platform.data_layout().into(), arch: Arch::Other };
        Self {
            builder: CrateGraphBuilder::default(),
            shared: triomphe::Arc::new(CrateWorkspaceData { target: Ok(target), toolchain: None }),
            ids: FxHashMap::default(),
            descriptions: FxHashMap::default(),
            macros: FxHashMap::default(),
            has_new_macros: false,
            in_database: CratesIdMap::default(),
            libraries: Libraries::new(options),
        }
    }

    /// The database has it after [`Self::commit`].
    pub(super) fn add(
        &mut self,
        description: Description,
        macros: Option<Vec<ProcMacro>>,
        files: &Files,
    ) -> CrateBuilderId {
        if let Some(&id) = self.ids.get(&description) {
            return id;
        }
        let saved = self.libraries.abridged_root(&description, files);
        let id = self.builder.add_crate_root(
            saved.map_or(description.root, |(root, _)| root),
            description.edition,
            Some(CrateDisplayName::from_canonical_name(&description.name)),
            description.env.get("CARGO_PKG_VERSION").cloned(),
            cfg_options(&description.cfg),
            None,
            description.env.clone().into_iter().collect(),
            description.origin.clone(),
            Vec::new(),
            description.is_proc_macro,
            triomphe::Arc::new(usable_folder(&description.folder)),
            self.shared.clone(),
        );
        for Dependency { name, id: on, is_in_prelude, is_std } in &description.dependencies {
            let edge = DependencyBuilder::with_prelude(CrateName::normalize_dashes(name), *on, *is_in_prelude, *is_std);
            self.builder.add_dep(id, edge).expect("nothing depends on a new crate, so there is no cycle");
        }
        if let Some((_, fingerprint)) = saved {
            self.libraries.note_saved(id, fingerprint);
        }
        if let Some(macros) = macros {
            self.macros.insert(id, macros);
            self.has_new_macros = true;
        }
        let description = Arc::new(description);
        self.ids.insert(description.clone(), id);
        self.descriptions.insert(id, description);
        id
    }

    pub(super) fn commit(&mut self, db: &mut Database) {
        if self.in_database.len() == self.ids.len() {
            return;
        }
        self.in_database = self.builder.clone().set_in_db(db);
        db.descriptions =
            Arc::new(self.descriptions.iter().map(|(id, it)| (self.in_database[id], it.clone())).collect());
        if std::mem::take(&mut self.has_new_macros) {
            let mut change = ChangeWithProcMacros::default();
            change.set_crate_graph(self.builder.clone());
            change.set_proc_macros(self.macros.iter().map(|(&id, macros)| (id, Ok(macros.clone()))).collect());
            change.apply(db);
        }
    }

    /// Of a crate that was committed.
    pub(super) fn get(&self, id: CrateBuilderId) -> Crate {
        self.in_database[&id]
    }

    /// The committed crates that have not had their turn to be saved, each after its dependencies.
    pub(super) fn unsaved(&self) -> impl Iterator<Item = Crate> {
        self.builder.iter().filter(|&id| self.libraries.is_due(id)).filter_map(|id| self.in_database.get(&id).copied())
    }

    pub(super) fn can_save(&self, krate: Crate, db: &Database) -> bool {
        self.libraries.can_save(db.description(krate), &db.files)
    }

    pub(super) fn save(&mut self, krate: Crate, db: &Database, made: Option<Interface>) {
        let description = db.description(krate);
        self.libraries.save(self.ids[description], description, &db.files, made);
    }

    /// The committed crates whose root is in a folder, in the order they were added.
    pub(super) fn in_folder(&self, folder: &Path, db: &Database) -> Vec<Crate> {
        let inside = self.builder.iter().filter(|id| db.path(self.descriptions[id].root).starts_with(folder));
        inside.filter_map(|id| self.in_database.get(&id).copied()).collect()
    }
}

fn cfg_options(lines: &[String]) -> CfgOptions {
    let mut options = CfgOptions::default();
    for line in lines {
        match line.split_once('=') {
            Some((key, value)) => {
                options.insert_key_value(Symbol::intern(key.trim()), Symbol::intern(value.trim().trim_matches('"')));
            }
            None => options.insert_atom(Symbol::intern(line)),
        }
    }
    options
}

/// rust-analyzer takes only paths in UTF-8, which the root of the file system always is.
fn usable_folder(folder: &Path) -> ra_ap_base_db::AbsPathBuf {
    folder.ancestors().find_map(|folder| proc_macros::absolute(folder).ok()).expect("paths are absolute")
}
