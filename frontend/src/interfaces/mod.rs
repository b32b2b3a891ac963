//! Makes the saved interfaces of libraries, and finds what they leave out. See `load::interface` for what one is.

mod lookup;
mod omissions;

use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};

use opaque_solver::{CrateId, DefId, Head};
use ra_ap_base_db::{Crate, EditionedFileId, SourceDatabase};
use ra_ap_hir_def::{ModuleId, include_macro_invoc};
use rustc_hash::FxHashMap;

use self::omissions::Omitter;
use crate::def::Def;
use crate::load::{self, Abridged, ImplLocation, Interface, ListedImpl, Source};
use crate::{Cancelled, Project, Snapshot, Tables};

impl Project {
    pub fn has_unsaved_interfaces(&self) -> bool {
        self.next_unsaved().is_some()
    }

    /// Saves the interfaces of the libraries that were resolved without one. What is done stays done if it is cancelled.
    pub fn save_interfaces(&mut self) -> Result<(), Cancelled> {
        self.catch_up()?;
        let tables = Tables { library_user: Some(self.std_crate()), ..Tables::default() };
        while let Some(krate) = self.next_unsaved() {
            let make = || self.can_save(krate).then(|| tables.query(self, |it| it.interface_of(krate))).transpose();
            // After a panic the crate goes without.
            let made = catch_unwind(AssertUnwindSafe(make)).unwrap_or(Ok(None))?;
            self.save(krate, made.flatten());
            self.evict_if_due();
        }
        Ok(())
    }
}

impl Snapshot<'_> {
    /// Of a crate whose names were resolved from its whole files. `None` while one of them is open in the editor, or
    /// if a macro failed: it may not fail the next time.
    fn interface_of(&self, krate: Crate) -> Option<Interface> {
        let (id, mut interface, mut locations) = (self.crate_id(krate), Interface::default(), FxHashMap::default());
        if let Some(gap) = (!self.is_std(id)).then(|| self.failed_macro(id)).flatten() {
            tracing::debug!("no interface is saved, because {}", gap.reason.as_str());
            return None;
        }
        let included = include_macro_invoc(self.db, krate).iter().map(|&(_, file)| file);
        let files: Vec<EditionedFileId> = self.module_files(id).into_iter().chain(included).collect();
        // The definers of an alias are searched for among what name resolution saw.
        let (omitter, with_definers) = (Omitter::new(self, krate), self.files_with_attribute(id));
        let any_item_may_define = !self.is_std(id) && self.alias_usage(id).first_alias_opaque.is_some();
        for file in files.iter().map(|file| file.file_id(self.db)) {
            let path = Some(self.project.path(file)).filter(|path| !self.project.is_overridden(path))?;
            let is_used_twice = files.iter().filter(|other| other.file_id(self.db) == file).count() > 1;
            let stays_whole =
                any_item_may_define || with_definers.contains(&file) || is_used_twice || self.db.is_held_back(file);
            let abridged = (!stays_whole).then(|| {
                let mut left_out = Vec::new();
                for module in self.modules_in_file(krate, file) {
                    let Some(names) = self.path_from_root(module) else { continue };
                    let (source, index) = (interface.sources.len(), interface.modules.len());
                    interface.modules.push(names);
                    for omission in omitter.omissions(module) {
                        left_out.extend(omission.ranges.into_iter().map(Into::into));
                        let location =
                            |expansion| ImplLocation { source, module: index, offset: omission.item.into(), expansion };
                        locations.extend(omission.impls.into_iter().map(|(def, expansion)| (def, location(expansion))));
                    }
                }
                Abridged::new(self.db.file_text(file).text(self.db), &left_out)
            });
            interface.sources.push(Source { digest: load::digest_of(&path)?, path, abridged });
        }
        interface.has_impls_in_bodies = !self.escaping_items(id).owners.is_empty();
        self.list_impls(id, &locations, &mut interface);
        Some(interface)
    }

    /// The names that lead to a module from the root of its crate.
    fn path_from_root(&self, module: ModuleId) -> Option<Vec<String>> {
        let around = iter::successors(Some(module), |&inner| inner.def_map(self.db)[inner].parent);
        let mut names: Vec<String> = around.filter_map(|it| Some(it.name(self.db)?.as_str().to_owned())).collect();
        names.reverse();
        (self.module_at(module.krate(self.db), &names) == Some(module)).then_some(names)
    }

    fn list_impls(&self, krate: CrateId, locations: &FxHashMap<Def, ImplLocation>, interface: &mut Interface) {
        let listed = |head: Option<Head>, id: DefId| ListedImpl {
            head: head.and_then(|head| self.head_name(head)),
            location: locations.get(&self.def(id)).cloned(),
        };
        for &trait_def in self.impls_by_trait(krate).keys() {
            let of_trait = interface.impls.entry(self.trait_name(trait_def).to_owned()).or_default();
            for (&head, impls) in &self.impls_by_head(krate, trait_def).by_head {
                of_trait.extend(impls.iter().map(|&id| listed(head, id)));
            }
        }
    }
}
