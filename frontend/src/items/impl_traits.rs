//! The trait of each impl, read from its syntax alone.
//!
//! It is a query of its own so that it can run just after a crate's names are resolved, on another core, while the
//! crate's syntax trees are still in memory.

use ra_ap_base_db::SourceDatabase;
use ra_ap_hir_def::resolver::HasResolver;
use ra_ap_hir_def::{ImplId, Lookup, ModuleDefId, ModuleId, TraitId};
use ra_ap_hir_expand::mod_path::ModPath;
use ra_ap_syntax::ast;

/// A module's impls, each with its trait if it is not inherent. One whose trait does not resolve is left out.
#[salsa::tracked(returns(ref))]
pub(crate) fn impl_traits(db: &dyn SourceDatabase, module: ModuleId) -> Vec<(ImplId, Option<TraitId>)> {
    let impls = module.def_map(db)[module].scope.impls();
    impls.filter_map(|impl_id| Some((impl_id, trait_of_impl(db, impl_id)?))).collect()
}

/// `Some(None)` for an inherent impl.
pub(crate) fn trait_of_impl(db: &dyn SourceDatabase, impl_id: ImplId) -> Option<Option<TraitId>> {
    let loc = impl_id.lookup(db);
    let path = match loc.id.to_node(db).trait_() {
        Some(ast::Type::PathType(written)) => written.path()?,
        Some(_) => return None,
        None => return Some(None),
    };
    let mut context = |range| loc.id.file_id.span_map(db).span_for_range(range).ctx;
    let path = ModPath::from_src(db, path, &mut context)?;
    match loc.container.resolver(db).resolve_module_path_in_items(db, &path).take_types()? {
        ModuleDefId::TraitId(trait_id) => Some(Some(trait_id)),
        _ => None,
    }
}
