//! Finds the impls that a saved interface hid from name resolution.
//!
//! Such an impl gets an id in its true module and in the whole file, so all else treats it as any other.

use opaque_project::hash;
use opaque_solver::{DefId, Head, Kind, Program};
use ra_ap_base_db::Crate;
use ra_ap_hir_def::nameres::{MacroSubNs, crate_def_map};
use ra_ap_hir_def::resolver::HasResolver;
use ra_ap_hir_def::{ImplId, Intern, ItemLoc, ModuleId};
use ra_ap_hir_expand::mod_path::ModPath;
use ra_ap_hir_expand::name::Name;
use ra_ap_hir_expand::{AstId, ExpandTo, HirFileId, InFile, MacroCallId, MacroCallKind, MacroDefKind};
use ra_ap_span::AstIdNode;
use ra_ap_syntax::ast::{self, HasModuleItem};
use ra_ap_syntax::{AstNode, TextSize};

use crate::Snapshot;
use crate::def::Def;
use crate::load::{self, Interface, Route};

/// What a crate's interface says of the impls that may apply to a type.
pub(super) struct Listed {
    pub left_out: Vec<Def>,
    /// If not, those that name resolution saw need no look.
    pub may_have_others: bool,
}

impl Snapshot<'_> {
    /// Goes by names, so it may give too many. `None` for a crate without an interface.
    pub(super) fn listed_impls(&self, krate: Crate, trait_def: Option<DefId>, head: Option<Head>) -> Option<Listed> {
        let interface = self.db.interface(krate)?;
        let wanted = head.map(|head| self.head_name(head));
        let of_trait = interface.impls.get(self.trait_name(trait_def)).into_iter().flatten();
        let matching = of_trait.filter(|it| it.head.is_none() || wanted.is_none_or(|wanted| it.head == wanted));
        let routes = matching.clone().filter_map(|it| it.route.as_ref());
        let left_out = routes.filter_map(|route| self.follow(krate, &interface, route)).map(Def::Impl).collect();
        let may_have_grown = load::is_std(self.db, krate) || self.project.overrides_any_of(&interface);
        Some(Listed { left_out, may_have_others: may_have_grown || matching.into_iter().any(|it| it.route.is_none()) })
    }

    pub(crate) fn all_left_out_impls(&self, krate: Crate) -> Vec<ImplId> {
        let Some(interface) = self.db.interface(krate) else { return Vec::new() };
        let routes = interface.impls.values().flatten().filter_map(|it| it.route.as_ref());
        routes.filter_map(|route| self.follow(krate, &interface, route)).collect()
    }

    pub(super) fn trait_name(&self, trait_def: Option<DefId>) -> &'static str {
        trait_def.map_or("", |def| self.item(def).name.as_str())
    }

    /// The same in every run, as an id is not. `None` for the self type of a blanket impl.
    pub(super) fn head_name(&self, head: Head) -> Option<u32> {
        let name = match head {
            Head::Unnameable => return None,
            Head::Rigid(Kind::Adt(def) | Kind::Foreign(def)) | Head::Dyn(Some(def)) => {
                hash(self.item(def).name.as_str())
            }
            builtin => hash(builtin),
        };
        Some(name as u32)
    }

    fn follow(&self, krate: Crate, interface: &Interface, route: &Route) -> Option<ImplId> {
        let path = Some(&interface.sources[route.source].path).filter(|path| !self.project.is_overridden(path))?;
        let (file, module) =
            (self.db.whole_file(path, krate)?, self.module_at(krate, &interface.modules[route.module])?);
        let (root, offset) = (file.parse(self.db).syntax_node(), TextSize::new(route.offset));
        let first = root.text_range().contains(offset).then(|| root.token_at_offset(offset).right_biased())??;
        let mut item = InFile::new(HirFileId::from(file), first.parent_ancestors().find_map(ast::Item::cast)?);
        for (depth, &nth) in (1..).zip(&route.through_macros) {
            let ast::Item::MacroCall(call) = &item.value else { return None };
            let call = self.declarative_call(module, item.with_value(call), depth)?;
            item = InFile::new(call.into(), self.expanded_items(call)?.nth(nth)?);
        }
        let ast::Item::Impl(written) = &item.value else { return None };
        Some(ItemLoc { container: module, id: self.ast_id_of(item.with_value(written)) }.intern(self.db))
    }

    pub(super) fn module_at(&self, krate: Crate, names: &[String]) -> Option<ModuleId> {
        let def_map = crate_def_map(self.db, krate);
        let child = |module: ModuleId, name: &String| def_map[module].children.get(&Name::new_root(name)).copied();
        names.iter().try_fold(def_map.root_module_id(), child)
    }

    /// The call, if the macro that its name has at the end of `module` is a `macro_rules!` or a `macro`.
    pub(super) fn declarative_call(
        &self,
        module: ModuleId,
        call: InFile<&ast::MacroCall>,
        depth: u32,
    ) -> Option<MacroCallId> {
        let (db, written, spans) = (self.db, call.value.path()?, call.file_id.span_map(self.db));
        let context = spans.span_for_range(written.syntax().text_range()).ctx;
        let path = ModPath::from_src(db, written, &mut |range| spans.span_for_range(range).ctx)?;
        let def = module.resolver(db).resolve_path_as_macro_def(db, &path, Some(MacroSubNs::Bang))?;
        let kind = MacroCallKind::FnLike { ast_id: self.ast_id_of(call), expand_to: ExpandTo::Items, eager: None };
        matches!(def.kind, MacroDefKind::Declarative(..))
            .then(|| def.make_call(db, module.krate(db), kind, context, depth))
    }

    /// `None` if it did not expand cleanly.
    pub(super) fn expanded_items(&self, call: MacroCallId) -> Option<ast::AstChildren<ast::Item>> {
        let expansion = Some(call.parse_macro_expansion(self.db)).filter(|it| it.err.is_none())?;
        Some(ast::MacroItems::cast(expansion.value.0.syntax_node())?.items())
    }

    pub(super) fn ast_id_of<N: AstIdNode>(&self, node: InFile<&N>) -> AstId<N> {
        node.with_value(node.file_id.ast_id_map(self.db).ast_id(node.value))
    }
}
