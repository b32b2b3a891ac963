//! The items inside bodies, and the body that such an item is in.

use std::iter;

use opaque_solver::DefId;
use ra_ap_base_db::Crate;
use ra_ap_hir_def::expr_store::{Body, ExpressionStore};
use ra_ap_hir_def::nameres::{ModuleData, crate_def_map};
use ra_ap_hir_def::{
    AssocItemLoc, BlockIdLt, DefWithBodyId, HasModule, Intern, ItemContainerId, ItemLoc, ModuleDefId, ModuleId,
};
use ra_ap_hir_expand::{ErasedAstId, InFile};
use ra_ap_span::AstIdNode;
use ra_ap_syntax::{AstNode, SyntaxNode, ast};
use salsa::plumbing::{AsId, FromId};

use crate::db::{Db, DefKey};
use crate::def::{Def, ast_id_of};
use crate::items::adt::variants_of;
use crate::items::walk::{declarations, with_members};
use crate::load::bounded;

/// Those in an item's body and, in a local crate, in the constants of its types. At any depth.
pub(crate) fn nested_items(db: &dyn Db, owner: DefId) -> &[DefId] {
    #[salsa::tracked(returns(deref))]
    fn nested_items_of(db: &dyn Db, key: DefKey<'_>) -> Box<[DefId]> {
        let in_body = db.def(key.id()).as_body_owner().map(|owner| items_in_blocks(db, owner));
        let with_inner = |item| iter::once(item).chain(nested_items(db, item).iter().copied());
        in_body.into_iter().flatten().chain(items_in_types(db, key.id())).flat_map(with_inner).collect()
    }
    let may_have_any = db.def(owner).as_body_owner().is_some() || db.is_local(db.crate_of(owner));
    if may_have_any { nested_items_of(db, owner.into()) } else { &[] }
}

/// The items that a body itself declares, without those in their bodies in turn.
pub(crate) fn items_in_blocks(db: &dyn Db, owner: DefWithBodyId) -> Vec<DefId> {
    if macros_end(db, owner) { items_in(db, &Body::of(db, owner).store) } else { Vec::new() }
}

/// Those in the lengths and const arguments of an item's declaration.
fn items_in_types(db: &dyn Db, item: DefId) -> Vec<DefId> {
    let def = db.def(item);
    let is_declared = !matches!(def, Def::Variant(_) | Def::Field(_) | Def::Derive(_) | Def::Opaque(..));
    if !is_declared || !db.is_local(db.crate_of(item)) {
        return Vec::new();
    }
    let in_stores = || {
        let variants = if let Def::Adt(adt) = def { variants_of(db, adt) } else { Vec::new() };
        let of_fields = variants.into_iter().map(|variant| &variant.fields(db).store);
        let stores = iter::once(ExpressionStore::of(db, def.generic_owner(db).into())).chain(of_fields);
        stores.flat_map(|store| items_in(db, store)).collect()
    };
    bounded(db, in_stores).unwrap_or_default()
}

fn items_in(db: &dyn Db, store: &ExpressionStore) -> Vec<DefId> {
    let of_module = |(module, data): (ModuleId, &ModuleData)| {
        let declared = declarations(db, module).into_iter().flat_map(|def| with_members(db, def));
        Vec::from_iter(declared.chain(data.scope.builtin_derive_impls().map(Def::Derive)).map(|def| db.id(def)))
    };
    store.blocks(db).flat_map(|(_, def_map)| def_map.modules()).flat_map(of_module).collect()
}

/// Whether the macros in a body come to an end, so that it can be lowered.
///
/// It first reads all that could make them endless. After such an edit salsa runs it again, within the bound, and does
/// not go on to lower the body by itself.
#[salsa::tracked(returns(copy))]
pub(crate) fn macros_end(db: &dyn Db, owner: DefWithBodyId) -> bool {
    read_file_of(db, Def::from(owner).ast_id(db));
    read_macro_definitions(db, owner.krate(db));
    bounded(db, || _ = Body::of(db, owner)).is_some()
}

#[salsa::tracked(no_eq)]
fn read_macro_definitions(db: &dyn Db, krate: Crate) {
    if !krate.data(db).origin.is_local() {
        return;
    }
    for declared in crate_def_map(db, krate).modules().flat_map(|(_, module)| module.scope.declarations()) {
        if let ModuleDefId::MacroId(id) = declared {
            read_file_of(db, id.definition(db).kind.erased_ast_id());
        }
    }
    krate.data(db).dependencies.iter().for_each(|dependency| *read_macro_definitions(db, dependency.crate_id));
}

fn read_file_of(db: &dyn Db, item: ErasedAstId) {
    db.file_text(item.file_id.original_file(db).file_id(db)).text(db);
}

/// The owner of the body that an item, or its parent, is declared in.
pub(crate) fn enclosing_body(db: &dyn Db, item: DefId) -> Option<DefId> {
    owner_of_block(db, db.def(item).module(db).block(db)?)
}

/// The item itself, when it is in no body.
pub(crate) fn outermost_body(db: &dyn Db, item: DefId) -> DefId {
    let declared = db.id(db.def(item).generic_owner(db));
    iter::successors(Some(declared), |&inner| enclosing_body(db, inner)).last().unwrap_or(declared)
}

/// The id is made from the syntax, since name resolution does not list the constants that an interface leaves out.
#[salsa::tracked(returns(copy))]
fn owner_of_block<'db>(db: &'db dyn Db, block: BlockIdLt<'db>) -> Option<DefId> {
    let item_of = |block: BlockIdLt<'_>| {
        let written = block.ast_id(db);
        item_around(db, written.with_value(written.to_node(db).syntax().clone()))
    };
    // rust-analyzer's locations hold a module without the database's lifetime.
    let (item, module) = (item_of(block)?, ModuleId::from_id(block.module(db).as_id()));
    if let Some(outer) = module.block(db).filter(|&outer| item_of(outer).as_ref() == Some(&item)) {
        return owner_of_block(db, outer);
    }
    let container = item_around(db, item.as_ref().map(|it| it.syntax().clone()));
    let container = match container.as_ref().map(|it| (it, &it.value)) {
        Some((at, ast::Item::Impl(it))) => ItemContainerId::ImplId(located(db, module, at.with_value(it)).intern(db)),
        Some((at, ast::Item::Trait(it))) => ItemContainerId::TraitId(located(db, module, at.with_value(it)).intern(db)),
        _ => ItemContainerId::ModuleId(module),
    };
    Some(db.id(match &item.value {
        ast::Item::Fn(it) => Def::Fn(AssocItemLoc { container, id: ast_id_of(db, item.with_value(it)) }.intern(db)),
        ast::Item::Const(it) => {
            Def::Const(AssocItemLoc { container, id: ast_id_of(db, item.with_value(it)) }.intern(db))
        }
        ast::Item::Static(it) => {
            Def::Static(AssocItemLoc { container, id: ast_id_of(db, item.with_value(it)) }.intern(db))
        }
        ast::Item::TypeAlias(it) => {
            Def::Alias(AssocItemLoc { container, id: ast_id_of(db, item.with_value(it)) }.intern(db))
        }
        ast::Item::Struct(it) => Def::Adt(located(db, module, item.with_value(it)).intern(db).into()),
        ast::Item::Enum(it) => Def::Adt(located(db, module, item.with_value(it)).intern(db).into()),
        ast::Item::Union(it) => Def::Adt(located(db, module, item.with_value(it)).intern(db).into()),
        ast::Item::Impl(it) => Def::Impl(located(db, module, item.with_value(it)).intern(db)),
        ast::Item::Trait(it) => Def::Trait(located(db, module, item.with_value(it)).intern(db)),
        _ => return None,
    }))
}

fn located<N: AstIdNode>(db: &dyn Db, container: ModuleId, written: InFile<&N>) -> ItemLoc<N> {
    ItemLoc { container, id: ast_id_of(db, written) }
}

fn item_around(db: &dyn Db, node: InFile<SyntaxNode>) -> Option<InFile<ast::Item>> {
    node.ancestors_with_macros(db).skip(1).find_map(|outer| outer.map(ast::Item::cast).transpose())
}
