//! Makes the saved interfaces of libraries, and finds what they leave out. See `load::interface` for what one is.

pub(crate) mod lookup;
mod omissions;

use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};

use opaque_solver::{CrateId, DefId, Head};
use ra_ap_base_db::{Crate, EditionedFileId};
use ra_ap_hir_def::{ModuleId, include_macro_invoc};
use rustc_hash::FxHashMap;

use self::omissions::Omitter;
use crate::db::Db;
use crate::def::Def;
use crate::interfaces::lookup::{head_name, module_at, trait_name};
use crate::items::defining::{alias_usage, files_with_attribute};
use crate::items::escaping::crate_bodies_with_impls;
use crate::items::impls::{impls_by_head, impls_by_trait};
use crate::items::missing::failed_macro;
use crate::items::walk::{module_files, modules_in_file};
use crate::load::{self, Abridged, ImplLocation, Interface, ListedImpl, Source};
use crate::{Cancelled, Project};

impl Project {
    pub fn has_unsaved_interfaces(&self) -> bool {
        self.next_unsaved().is_some()
    }

    /// Saves the interfaces of the libraries that were resolved without one. What is done stays done if it is cancelled.
    pub fn save_interfaces(&mut self) -> Result<(), Cancelled> {
        self.catch_up()?;
        while let Some(krate) = self.next_unsaved() {
            let make = || self.can_save(krate).then(|| self.query(|db| interface_of(db, krate))).transpose();
            // After a panic the crate goes without.
            let made = catch_unwind(AssertUnwindSafe(make)).unwrap_or(Ok(None))?;
            self.save(krate, made.flatten());
            self.evict_if_due();
        }
        Ok(())
    }
}

/// Of a crate whose names were resolved from its whole files. `None` while one of them is open in the editor, or
/// if a macro failed: it may not fail the next time.
fn interface_of(db: &dyn Db, krate: Crate) -> Option<Interface> {
    let (id, mut interface, mut locations) = (db.crate_id(krate), Interface::default(), FxHashMap::default());
    if let Some(gap) = (!db.is_std(id)).then(|| failed_macro(db, id)).flatten() {
        tracing::debug!("no interface is saved, because {}", gap.reason.as_str());
        return None;
    }
    let included = include_macro_invoc(db, krate).iter().map(|&(_, file)| file);
    let files: Vec<EditionedFileId> = module_files(db, id).into_iter().chain(included).collect();
    // The definers of an alias are searched for among what name resolution saw.
    let (omitter, with_definers) = (Omitter::new(db, krate), files_with_attribute(db, id));
    let any_item_may_define = !db.is_std(id) && alias_usage(db, krate).first_alias_opaque.is_some();
    for file in files.iter().map(|file| file.file_id(db)) {
        let path = Some(db.path(file)).filter(|path| !db.is_overridden(path))?;
        let is_used_twice = files.iter().filter(|other| other.file_id(db) == file).count() > 1;
        let stays_whole =
            any_item_may_define || with_definers.contains(&file) || is_used_twice || db.is_held_back(file);
        let abridged = (!stays_whole).then(|| {
            let mut left_out = Vec::new();
            for module in modules_in_file(db, krate, file) {
                let Some(names) = path_from_root(db, module) else { continue };
                let (source, index) = (interface.sources.len(), interface.modules.len());
                interface.modules.push(names);
                for omission in omitter.omissions(module) {
                    left_out.extend(omission.ranges.into_iter().map(Into::into));
                    let location =
                        |expansion| ImplLocation { source, module: index, offset: omission.item.into(), expansion };
                    locations.extend(omission.impls.into_iter().map(|(def, expansion)| (def, location(expansion))));
                }
            }
            Abridged::new(db.file_text(file).text(db), &left_out)
        });
        interface.sources.push(Source { digest: load::digest_of(&path)?, path, abridged });
    }
    interface.has_impls_in_bodies = crate_bodies_with_impls(db, krate).next().is_some();
    list_impls(db, id, &locations, &mut interface);
    Some(interface)
}

/// The names that lead to a module from the root of its crate.
fn path_from_root(db: &dyn Db, module: ModuleId) -> Option<Vec<String>> {
    let around = iter::successors(Some(module), |&inner| inner.def_map(db)[inner].parent);
    let mut names: Vec<String> = around.filter_map(|it| Some(it.name(db)?.as_str().to_owned())).collect();
    names.reverse();
    (module_at(db, module.krate(db), &names) == Some(module)).then_some(names)
}

fn list_impls(db: &dyn Db, krate: CrateId, locations: &FxHashMap<Def, ImplLocation>, interface: &mut Interface) {
    let listed = |head: Option<Head>, id: DefId| ListedImpl {
        head: head.and_then(|head| head_name(db, head)),
        location: locations.get(&db.def(id)).cloned(),
    };
    for &trait_def in impls_by_trait(db, db.krate(krate)).keys() {
        let of_trait = interface.impls.entry(trait_name(db, trait_def).to_owned()).or_default();
        for (&head, impls) in &impls_by_head(db, krate, trait_def).by_head {
            of_trait.extend(impls.iter().map(|&id| listed(head, id)));
        }
    }
}
