//! Names in the type namespace, with stale imports corrected.
//!
//! rust-analyzer resolves an import as soon as its target module has the name. If a glob brought that name, and an
//! import by name shadows it afterwards, the first import keeps the wrong item. Following it again gives the right one.

use opaque_typeck::memoized;
use ra_ap_base_db::Crate;
use ra_ap_hir_def::expr_store::path::Path;
use ra_ap_hir_def::item_scope::ImportOrExternCrate;
use ra_ap_hir_def::nameres::crate_def_map;
use ra_ap_hir_def::resolver::{HasResolver, Resolver, TypeNs};
use ra_ap_hir_def::src::HasChildSource;
use ra_ap_hir_def::{HasModule, UseId};
use ra_ap_hir_expand::mod_path::ModPath;
use ra_ap_hir_expand::name::Name;
use ra_ap_span::Edition;
use ra_ap_syntax::{AstNode, ast};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::db::{Db, settled};

/// What a path starts with, and the index of the first segment that is left over.
pub(crate) fn resolve_type(db: &dyn Db, resolver: &Resolver<'_>, path: &Path) -> Option<(TypeNs, Option<usize>)> {
    let (named, rest, import) = resolver.resolve_path_in_type_ns(db, path)?;
    let segments = path.segments();
    let name = segments.take(rest.unwrap_or(segments.len())).last().map(|last| last.name);
    let import = import.zip(name).filter(|_| !matches!(named, TypeNs::ModuleId(_)));
    Some((import.and_then(|(import, name)| follow_again(db, import, name)).unwrap_or(named), rest))
}

/// `None` if there is no reason to doubt the import.
fn follow_again(db: &dyn Db, import: ImportOrExternCrate, name: &Name) -> Option<TypeNs> {
    let declaration = import.use_()?;
    let krate = declaration.krate(db);
    // In 2015 an import's path is not relative to its module.
    if db.is_std(db.crate_id(krate)) || krate.data(db).edition == Edition::Edition2015 {
        return None;
    }
    if !names_of_several_types(db, krate).contains(name) {
        return None;
    }
    followed(db, declaration, import, name.clone())
}

fn followed(db: &dyn Db, declaration: UseId, import: ImportOrExternCrate, name: Name) -> Option<TypeNs> {
    memoized!(
        followed,
        [returns(copy), cycle_initial = |_, _, _| None, cycle_fn = |_, cycle, last, new, _| settled(cycle, last, new)],
        |db: &dyn Db, declaration: UseId, import: ImportOrExternCrate, name: Name| -> Option<TypeNs> {
            let path = Path::from_known_path_with_no_generic(imported_path(db, declaration, import, &name)?);
            match resolve_type(db, &declaration.resolver(db), &path)? {
                (TypeNs::ModuleId(_), _) | (_, Some(_)) => None,
                (named, None) => Some(named),
            }
        }
    )
}

/// The names that imports in different modules give to different items. Only those can be stale.
#[salsa::tracked(returns(ref))]
fn names_of_several_types(db: &dyn Db, krate: Crate) -> FxHashSet<Name> {
    let (mut first, mut several) = (FxHashMap::default(), FxHashSet::default());
    let entries = crate_def_map(db, krate).modules().flat_map(|(_, module)| module.scope.types());
    for (name, item) in entries.filter(|(_, item)| item.import.is_some()) {
        if *first.entry(name).or_insert(item.def) != item.def {
            several.insert(name.clone());
        }
    }
    several
}

/// The whole path by which one leaf of a `use` brings `name`.
fn imported_path(db: &dyn Db, declaration: UseId, import: ImportOrExternCrate, name: &Name) -> Option<ModPath> {
    let index = import.import().map(|import| import.idx).or(import.glob().map(|glob| glob.idx))?;
    let leaves = declaration.child_source(db);
    let spans = leaves.file_id.span_map(db);
    let trees = leaves.value.get(index)?.syntax().ancestors().filter_map(ast::UseTree::cast);
    let parts = trees.filter_map(|tree| tree.path());
    let mut parts: Vec<ModPath> = parts
        .map(|part| ModPath::from_src(db, part, &mut |range| spans.span_for_range(range).ctx))
        .collect::<Option<_>>()?;
    let mut path = parts.pop()?;
    let inner = parts.iter().rev().flat_map(ModPath::segments);
    path.extend(inner.chain(import.glob().map(|_| name)).cloned());
    Some(path)
}
