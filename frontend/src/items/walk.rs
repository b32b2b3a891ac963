//! Lists the items of a crate or a file.

use std::iter;

use opaque_solver::{CrateId, DefId};
use opaque_typeck::memoized;
use ra_ap_base_db::{Crate, EditionedFileId, FileId};
use ra_ap_hir_def::ModuleId;
use ra_ap_hir_def::nameres::crate_def_map;
use ra_ap_syntax::{TextRange, TextSize};

use crate::db::Db;
use crate::def::Def;
use crate::items::declared_members;
use crate::items::nested::nested_items;
use crate::source::ranges::written_range;

/// As [`items_of_crate`], for one file and in source order.
pub(crate) fn items_of_file(db: &dyn Db, krate: Crate, file: FileId) -> &[DefId] {
    memoized!(items_of_file, [returns(deref)], |db: &dyn Db, krate: Crate, file: FileId| -> Vec<DefId> {
        let mut items = items_of_modules(db, modules_in_file(db, krate, file));
        items.sort_by_cached_key(|&item| written_range(db, db.def(item).ast_id(db)).range.start());
        items
    })
}

/// Every type, trait, impl, function, constant, static and alias: members, those in bodies and those made by macros too.
/// Built-in derives, variants, fields and opaques are left out.
pub(crate) fn items_of_crate(db: &dyn Db, krate: CrateId) -> Vec<DefId> {
    items_of_modules(db, crate_def_map(db, db.krate(krate)).modules().map(|(module, _)| module))
}

pub(crate) fn items_of_modules(db: &dyn Db, modules: impl IntoIterator<Item = ModuleId>) -> Vec<DefId> {
    let declared = modules.into_iter().flat_map(|module| declarations(db, module));
    let outer = declared.flat_map(|def| with_members(db, def)).map(|def| db.id(def));
    let all = outer.flat_map(|item| iter::once(item).chain(nested_items(db, item).iter().copied()));
    all.filter(|&item| !matches!(db.def(item), Def::Derive(_))).collect()
}

pub(crate) fn declarations(db: &dyn Db, module: ModuleId) -> Vec<Def> {
    let scope = &module.def_map(db)[module].scope;
    let named = scope.declarations().filter_map(Def::from_declaration);
    named.chain(scope.unnamed_consts().map(Def::Const)).chain(scope.impls().map(Def::Impl)).collect()
}

pub(super) fn with_members(db: &dyn Db, def: Def) -> impl Iterator<Item = Def> {
    iter::once(def).chain(declared_members(db, def).iter().map(|&(_, member)| member.into()))
}

/// The module of a file, and those written inside it.
pub(crate) fn modules_in_file(db: &dyn Db, krate: Crate, file: FileId) -> Vec<ModuleId> {
    let def_map = crate_def_map(db, krate);
    let mut modules: Vec<_> = def_map.modules_for_file(db, file).collect();
    for next in 0.. {
        let Some(&module) = modules.get(next) else { break };
        modules.extend(def_map[module].children.values().filter(|&&child| def_map[child].origin.is_inline()));
    }
    modules
}

pub(crate) fn module_files(db: &dyn Db, krate: CrateId) -> Vec<EditionedFileId> {
    crate_def_map(db, db.krate(krate)).modules().filter_map(|(_, module)| module.origin.file_id()).collect()
}

/// The items outside bodies whose text, or whose macro call, holds an offset. Members follow their container.
fn outer_items_around(db: &dyn Db, krate: Crate, file: FileId, offset: TextSize) -> Vec<DefId> {
    let all = declarations_in_file(db, krate, file);
    let reaching = all[all.partition_point(|it| it.furthest_end < offset)..].iter();
    let around = reaching.take_while(|it| it.range.start() <= offset).filter(|it| it.range.contains_inclusive(offset));
    let holds = |def: &Def| is_written_around(db, *def, file, offset);
    around.flat_map(|it| with_members(db, it.def)).filter(holds).map(|def| db.id(def)).collect()
}

#[derive(PartialEq, Eq)]
struct Placed {
    def: Def,
    range: TextRange,
    /// Of this and those before it.
    furthest_end: TextSize,
}

/// In the order of their starts.
fn declarations_in_file(db: &dyn Db, krate: Crate, file: FileId) -> &[Placed] {
    memoized!(declarations_in_file, [returns(deref), lru = 16], |db: &dyn Db,
                                                                 krate: Crate,
                                                                 file: FileId|
     -> Vec<Placed> {
        let place = |def: Def| {
            let written = Some(written_range(db, def.ast_id(db))).filter(|it| it.file_id.file_id(db) == file)?;
            Some(Placed { def, range: written.range, furthest_end: written.range.end() })
        };
        let declared = modules_in_file(db, krate, file).into_iter().flat_map(|module| declarations(db, module));
        let mut all = Vec::from_iter(declared.filter_map(place));
        all.sort_by_key(|it| it.range.start());
        (1..all.len()).for_each(|nth| all[nth].furthest_end = all[nth].furthest_end.max(all[nth - 1].furthest_end));
        all
    })
}

/// As `outer_items_around`, with the items in their bodies.
pub(crate) fn items_around(db: &dyn Db, krate: Crate, file: FileId, offset: TextSize) -> Vec<DefId> {
    let outer = outer_items_around(db, krate, file, offset).into_iter();
    let all = outer.flat_map(|item| iter::once(item).chain(nested_items(db, item).iter().copied()));
    let is_written = |def: Def| !matches!(def, Def::Derive(_)) && is_written_around(db, def, file, offset);
    all.filter(|&item| is_written(db.def(item))).collect()
}

fn is_written_around(db: &dyn Db, def: Def, file: FileId, offset: TextSize) -> bool {
    let written = written_range(db, def.ast_id(db));
    written.file_id.file_id(db) == file && written.range.contains_inclusive(offset)
}
