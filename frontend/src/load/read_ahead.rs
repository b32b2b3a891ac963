//! Parses a crate's files before name resolution asks for them.

use ra_ap_base_db::{AnchoredPath, Crate, EditionedFileId, SourceDatabase};
use ra_ap_hir_def::item_tree::file_item_tree;
use ra_ap_syntax::ast::{self, HasAttrs, HasModuleItem, HasName};
use rustc_hash::FxHashSet;

use super::Database;

/// Follows the `mod name;` items that no `cfg` or `path` attribute could change, so nothing is read in vain. It goes
/// from the last to the first, since name resolution may already be coming from the other end.
pub(super) fn parse_modules(db: &Database, krate: Crate) {
    let data = krate.data(db);
    let (mut pending, mut seen) = (vec![(data.root_file_id, String::new())], FxHashSet::default());
    while let Some((anchor, folder)) = pending.pop() {
        let file = EditionedFileId::new(db, anchor, data.edition);
        file_item_tree(db, file.into(), krate);
        for name in file.parse(db).tree().items().filter_map(plain_module_name) {
            let places =
                [(format!("{folder}{name}.rs"), format!("{name}/")), (format!("{folder}{name}/mod.rs"), String::new())];
            let found = places
                .into_iter()
                .find_map(|(path, folder)| Some((db.resolve_path(AnchoredPath { anchor, path: &path })?, folder)));
            pending.extend(found.filter(|&(file, _)| seen.insert(file)));
        }
    }
}

fn plain_module_name(item: ast::Item) -> Option<String> {
    let ast::Item::Module(module) = item else { return None };
    let is_conditional = |attribute: ast::Attr| ["cfg", "path"].iter().any(|word| attribute.to_string().contains(word));
    (module.item_list().is_none() && !module.attrs().any(is_conditional)).then(|| Some(module.name()?.to_string()))?
}
