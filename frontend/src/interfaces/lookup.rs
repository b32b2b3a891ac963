//! Finds the impls that a saved interface hid from name resolution.
//!
//! Such an impl gets an id in its true module and in the whole file, so all else treats it as any other.

use std::collections::BTreeSet;

use opaque_project::hash;
use opaque_solver::{DefId, Head, Kind};
use ra_ap_base_db::Crate;
use ra_ap_hir_def::nameres::{MacroSubNs, crate_def_map};
use ra_ap_hir_def::resolver::HasResolver;
use ra_ap_hir_def::{AssocItemLoc, Intern, ItemContainerId, ItemLoc, ModuleId};
use ra_ap_hir_expand::attrs::AttrId;
use ra_ap_hir_expand::mod_path::ModPath;
use ra_ap_hir_expand::name::Name;
use ra_ap_hir_expand::{
    AstId, AttrMacroAttrIds, ExpandTo, HirFileId, InFile, MacroCallId, MacroCallKind, MacroDefKind,
};
use ra_ap_span::SyntaxContext;
use ra_ap_syntax::ast::{self, HasModuleItem};
use ra_ap_syntax::{AstNode, TextRange, TextSize};

use crate::db::Db;
use crate::def::{Def, ast_id_of};
use crate::items::escaping::{items_in_constant, may_hold_impls};
use crate::items::missing::failure_of;
use crate::load::{self, Expansion, ImplLocation, Interface};

/// What a crate's interface says of the impls that may apply to a type.
pub(crate) struct Listed {
    pub left_out: Vec<Def>,
    /// If not, those that name resolution saw need no look.
    pub may_have_others: bool,
}

/// Goes by names, so it may give too many. `None` for a crate without an interface.
pub(crate) fn listed_impls(db: &dyn Db, krate: Crate, trait_def: Option<DefId>, head: Option<Head>) -> Option<Listed> {
    let interface = db.interface(krate)?;
    let wanted = head.map(|head| head_name(db, head));
    let of_trait = interface.impls.get(trait_name(db, trait_def)).into_iter().flatten();
    let matching = of_trait.filter(|it| it.head.is_none() || wanted.is_none_or(|wanted| it.head == wanted));
    let locations = matching.clone().filter_map(|it| it.location.as_ref());
    let left_out = locations.filter_map(|location| impls_at(db, krate, &interface, location)).flatten().collect();
    let may_have_others = may_have_grown(db, krate, &interface) || matching.into_iter().any(|it| it.location.is_none());
    Some(Listed { left_out, may_have_others })
}

/// False only for a crate whose interface shows that it has no impl of the trait.
pub(crate) fn may_list(db: &dyn Db, krate: Crate, trait_def: DefId) -> bool {
    let name = trait_name(db, Some(trait_def));
    db.interface(krate).is_none_or(|it| it.impls.contains_key(name) || may_have_grown(db, krate, &it))
}

fn may_have_grown(db: &dyn Db, krate: Crate, interface: &Interface) -> bool {
    load::is_std(db, krate) || db.overrides_any_of(interface)
}

pub(crate) fn all_left_out_impls(db: &dyn Db, krate: Crate) -> BTreeSet<DefId> {
    let Some(interface) = db.interface(krate) else { return BTreeSet::new() };
    let locations = interface.impls.values().flatten().filter_map(|it| it.location.as_ref());
    let found = locations.filter_map(|location| impls_at(db, krate, &interface, location)).flatten();
    found.filter(|def| matches!(def, Def::Impl(_))).map(|def| db.id(def)).collect()
}

pub(super) fn trait_name(db: &dyn Db, trait_def: Option<DefId>) -> &'static str {
    trait_def.map_or("", |def| db.item(def).name.as_str())
}

/// The same in every run, as an id is not. `None` for the self type of a blanket impl.
pub(super) fn head_name(db: &dyn Db, head: Head) -> Option<u32> {
    let name = match head {
        Head::Unnameable => return None,
        Head::Rigid(Kind::Adt(def) | Kind::Foreign(def)) | Head::Dyn(Some(def)) => hash(db.item(def).name.as_str()),
        builtin => hash(builtin),
    };
    Some(name as u32)
}

fn impls_at(db: &dyn Db, krate: Crate, interface: &Interface, location: &ImplLocation) -> Option<Vec<Def>> {
    let path = Some(&interface.sources[location.source].path).filter(|path| !db.is_overridden(path))?;
    let (file, module) = (db.whole_file(path, krate)?, module_at(db, krate, &interface.modules[location.module])?);
    let (root, offset) = (file.parse(db).syntax_node(), TextSize::new(location.offset));
    let first = root.text_range().contains(offset).then(|| root.token_at_offset(offset).right_biased())??;
    let item = InFile::new(HirFileId::from(file), first.parent_ancestors().find_map(ast::Item::cast)?);
    match &location.expansion {
        Expansion::ThroughMacros(choices) => {
            let inner = |item: InFile<ast::Item>, (depth, &nth): (u32, &usize)| {
                let ast::Item::MacroCall(call) = &item.value else { return None };
                let call = declarative_call(db, module, item.with_value(call), depth)?;
                Some(InFile::new(call.into(), expanded_items(db, call)?.nth(nth)?))
            };
            impls_in_item(db, module, (1..).zip(choices).try_fold(item, inner)?.as_ref())
        }
        Expansion::Derive { attributes, index } => {
            let adt = ast_id_of(db, item.with_value(&ast::Adt::cast(item.value.syntax().clone())?));
            let call = derive_call(db, module, adt, attributes, *index)?;
            let of_item = |inner| impls_in_item(db, module, InFile::new(call.into(), &inner));
            let items = Vec::from_iter(expanded_items(db, call).into_iter().flatten());
            let impls: Option<Vec<_>> = items.into_iter().map(of_item).collect();
            // It gave impls and nothing else when the interface was saved.
            let impls = impls.map(|impls| impls.concat()).filter(|impls| !impls.is_empty());
            if impls.is_none() {
                db.failed_derives.entry(krate).or_insert(failure_of(db, call));
            }
            impls
        }
    }
}

/// An impl itself, or the items in a `const _`. `None` for any other item.
pub(super) fn impls_in_item(db: &dyn Db, module: ModuleId, item: InFile<&ast::Item>) -> Option<Vec<Def>> {
    match item.value {
        ast::Item::Impl(written) => {
            let id = ast_id_of(db, item.with_value(written));
            Some(vec![Def::Impl(ItemLoc { container: module, id }.intern(db))])
        }
        ast::Item::Const(written) if written.underscore_token().is_some() => {
            let (container, id) = (ItemContainerId::ModuleId(module), ast_id_of(db, item.with_value(written)));
            let constant = Def::Const(AssocItemLoc { container, id }.intern(db));
            let inside = if may_hold_impls(db, constant) { items_in_constant(db, constant) } else { Vec::new() };
            Some(inside.into_iter().map(|item| db.def(item)).collect())
        }
        _ => None,
    }
}

pub(super) fn derive_call(
    db: &dyn Db,
    module: ModuleId,
    adt: AstId<ast::Adt>,
    attributes: &[u32],
    index: u32,
) -> Option<MacroCallId> {
    let (db, krate, file) = (db, module.krate(db), adt.file_id.file_id()?);
    let attributes = Vec::from_iter(attributes.iter().map(|&index| AttrId::from_item_tree_index(index)));
    let (derive_attr_index, context) = (*attributes.last()?, SyntaxContext::root(file.edition(db)));
    let text = db.file_text(file.file_id(db)).text(db);
    let named = |range: TextRange| {
        let path = ModPath::from_src(db, ast::make::path_from_text(&text[range]), &mut |_| context)?;
        module.resolver(db).resolve_path_as_macro_def(db, &path, Some(MacroSubNs::Attr))
    };
    let attribute = named(derive_attr_index.find_attr_range(db, krate, adt).1.path()?.syntax().text_range())?;
    let censored_attr_ids = AttrMacroAttrIds::from_many(&attributes);
    let kind = MacroCallKind::Attr { ast_id: adt.upcast(), attr_args: None, censored_attr_ids };
    let derive_macro_id = attribute.make_call(db, krate, kind, context, 1);
    let kind = MacroCallKind::Derive { ast_id: adt, derive_attr_index, derive_index: index, derive_macro_id };
    Some(named(derive_attr_index.find_derive_range(db, krate, adt, index))?.make_call(db, krate, kind, context, 1))
}

pub(super) fn module_at(db: &dyn Db, krate: Crate, names: &[String]) -> Option<ModuleId> {
    let def_map = crate_def_map(db, krate);
    let child = |module: ModuleId, name: &String| def_map[module].children.get(&Name::new_root(name)).copied();
    names.iter().try_fold(def_map.root_module_id(), child)
}

/// The call, if the macro that its name has at the end of `module` is a `macro_rules!` or a `macro`.
pub(super) fn declarative_call(
    db: &dyn Db,
    module: ModuleId,
    call: InFile<&ast::MacroCall>,
    depth: u32,
) -> Option<MacroCallId> {
    let (db, written, spans) = (db, call.value.path()?, call.file_id.span_map(db));
    let context = spans.span_for_range(written.syntax().text_range()).ctx;
    let path = ModPath::from_src(db, written, &mut |range| spans.span_for_range(range).ctx)?;
    let def = module.resolver(db).resolve_path_as_macro_def(db, &path, Some(MacroSubNs::Bang))?;
    let kind = MacroCallKind::FnLike { ast_id: ast_id_of(db, call), expand_to: ExpandTo::Items, eager: None };
    matches!(def.kind, MacroDefKind::Declarative(..)).then(|| def.make_call(db, module.krate(db), kind, context, depth))
}

/// `None` if it did not expand cleanly.
pub(super) fn expanded_items(db: &dyn Db, call: MacroCallId) -> Option<ast::AstChildren<ast::Item>> {
    let expansion = Some(call.parse_macro_expansion(db)).filter(|it| it.err.is_none())?;
    Some(ast::MacroItems::cast(expansion.value.0.syntax_node())?.items())
}
