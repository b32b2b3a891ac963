//! The items in bodies that matter to the rest of their crate: impls, and aliases with an opaque.

use std::rc::Rc;

use opaque_solver::{CrateId, DefId, Program};
use ra_ap_base_db::SourceDatabase;
use ra_ap_hir_def::ModuleId;
use ra_ap_hir_def::nameres::{MacroSubNs, crate_def_map};
use ra_ap_hir_def::resolver::HasResolver;
use ra_ap_hir_expand::mod_path::{ModPath, PathKind};
use ra_ap_hir_expand::name::Name;
use ra_ap_hir_expand::{MacroDefId, MacroDefKind};
use ra_ap_syntax::{SyntaxKind, ast};
use rustc_hash::FxHashSet;

use crate::Snapshot;
use crate::def::Def;
use crate::load::{self, MacroUse, Scan, UseKind};
use crate::lowered::EscapingItems;

impl Snapshot<'_> {
    pub(crate) fn escaping_items(&self, krate: CrateId) -> Rc<EscapingItems> {
        self.crate_memos(krate).escaping_items.get((), || {
            let modules = crate_def_map(self.db, self.krate(krate)).modules().filter(|_| !self.is_std(krate));
            let modules = Vec::from_iter(modules.map(|(module, _)| module));
            let interface = self.db.interface(self.krate(krate)).filter(|it| !self.project.overrides_any_of(it));
            let has_impls_in_bodies = interface.is_none_or(|interface| interface.has_impls_in_bodies);
            let mut escaping = self.items_in_bodies_with_impls(if has_impls_in_bodies { &modules } else { &[] });
            let in_constants = self.unit_constants(krate).into_iter().flat_map(|it| self.items_in_constant(it));
            escaping.items.splice(..0, in_constants);
            let mut seen = FxHashSet::default();
            escaping.items.retain(|&item| seen.insert(item));
            Rc::new(escaping)
        })
    }

    pub(crate) fn items_in_bodies_with_impls(&self, modules: &[ModuleId]) -> EscapingItems {
        let declared = modules.iter().flat_map(|&module| self.declarations(module));
        let owners = Vec::from_iter(declared.flat_map(|def| self.bodies_with_impls(def)));
        EscapingItems {
            items: owners.iter().flat_map(|&owner| self.nested_items(owner).items.clone()).collect(),
            owners: owners.iter().map(|&owner| self.item(owner).name).collect(),
        }
    }

    pub(crate) fn unit_constants(&self, krate: CrateId) -> Vec<Def> {
        let modules = crate_def_map(self.db, self.krate(krate)).modules().filter(|_| !self.is_std(krate));
        modules.flat_map(|(module, _)| self.declarations(module)).filter(|&def| self.may_hold_impls(def)).collect()
    }

    /// Those of an item outside bodies, and of its members. For a `const _`, those of the items in it. It may give too many.
    pub(crate) fn bodies_with_impls(&self, def: Def) -> Vec<DefId> {
        let module = def.module(self.db);
        if !load::scan_of(self.db, def.ast_id(self.db)).is_some_and(|scan| self.may_write_impl(scan, module)) {
            return Vec::new();
        }
        let candidates = match self.may_hold_impls(def) {
            true => Vec::from_iter(self.items_in_constant(def).into_iter().map(|item| self.def(item))),
            false => self.with_members(def).collect(),
        };
        let may_hold = |&owner: &Def| {
            let scan = || Scan::of_syntax(&self.syntax_of(owner.ast_id(self.db)).value);
            owner.as_body_owner().is_some() && !self.may_hold_impls(owner) && self.may_write_impl(&scan(), module)
        };
        let owners = candidates.into_iter().filter(may_hold).map(|owner| self.id(owner));
        owners.filter(|&owner| !self.nested_items(owner).items.is_empty()).collect()
    }

    /// An impl in the length of an array or in a discriminant. It is in no body, so nothing leads to it.
    pub(crate) fn has_impl_in_a_type(&self, def: Def) -> bool {
        let is_spelled = || {
            let written = self.written_range(def.ast_id(self.db));
            self.db.file_text(written.file_id.file_id(self.db)).text(self.db)[written.range].contains("impl")
        };
        matches!(def, Def::Adt(_) | Def::Alias(_))
            && is_spelled()
            && self.syntax_of(def.ast_id(self.db)).value.descendants().any(|node| node.kind() == SyntaxKind::IMPL)
    }

    /// A procedural macro may write anything, so it counts where it stands as an item or on one.
    fn may_write_impl(&self, scan: &Scan, module: ModuleId) -> bool {
        let may_write = |used: &MacroUse| {
            let memos = self.crate_memos(self.crate_id(module.krate(self.db)));
            memos.impl_writing_macros.get((module, used.clone()), || match self.macro_named(used, module) {
                Some(def) if def.is_proc_macro() => used.kind != UseKind::Expression,
                Some(def) => self.has_impl_in_rules(def, module, &mut FxHashSet::default()),
                // The body may import it. An attribute that does not resolve is a tool's, or a derive's helper.
                None => used.kind != UseKind::Attribute,
            })
        };
        scan.has_impl || scan.macros.iter().any(may_write)
    }

    /// In its own rules, or in those of the macros that it calls.
    fn has_impl_in_rules(&self, def: MacroDefId, caller: ModuleId, seen: &mut FxHashSet<MacroDefId>) -> bool {
        let MacroDefKind::Declarative(rules, _) = def.kind else { return def.is_include() };
        if load::is_std(self.db, def.krate) || !seen.insert(def) {
            return false;
        }
        let memos = self.crate_memos(self.crate_id(def.krate));
        let scan = memos.macro_scans.get(def, || Rc::new(Scan::of_syntax(&self.syntax_of(rules.erase()).value)));
        let home = crate_def_map(self.db, def.krate).root_module_id();
        let inner = scan.macros.iter().flat_map(|used| [home, caller].map(|module| self.macro_named(used, module)));
        scan.has_impl || inner.flatten().any(|inner| self.has_impl_in_rules(inner, caller, seen))
    }

    fn macro_named(&self, used: &MacroUse, module: ModuleId) -> Option<MacroDefId> {
        let supers = used.path.iter().take_while(|name| *name == "super").count();
        let (kind, skipped) = match used.path.first()?.as_str() {
            "crate" | "$crate" => (PathKind::Crate, 1),
            "self" => (PathKind::SELF, 1),
            "super" => (PathKind::Super(supers as u8), supers),
            _ => (PathKind::Plain, 0),
        };
        let path = ModPath::from_segments(kind, used.path[skipped..].iter().map(|name| Name::new_root(name)));
        let namespace = if used.kind == UseKind::Attribute { MacroSubNs::Attr } else { MacroSubNs::Bang };
        module.resolver(self.db).resolve_path_as_macro_def(self.db, &path, Some(namespace))
    }

    /// Those in its own blocks and, in turn, in the constants among them that may hold impls.
    pub(crate) fn items_in_constant(&self, constant: Def) -> Vec<DefId> {
        let inside = self.items_in_blocks(self.id(constant));
        let constants = inside.iter().map(|&item| self.def(item)).filter(|&def| self.may_hold_impls(def));
        let deeper = Vec::from_iter(constants.flat_map(|inner| self.items_in_constant(inner)));
        [inside, deeper].concat()
    }

    /// Macros put their impls in `const _: () = { .. }`, which older ones give a name.
    pub(crate) fn may_hold_impls(&self, def: Def) -> bool {
        let Def::Const(constant) = def else { return false };
        let syntax = constant.loc(self.db).id.to_node(self.db);
        matches!(syntax.ty(), Some(ast::Type::TupleType(unit)) if unit.fields().next().is_none())
    }
}
