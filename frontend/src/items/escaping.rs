//! The items in bodies that matter to the rest of their crate: impls, and aliases with an opaque.

use opaque_solver::DefId;
use opaque_typeck::memoized;
use ra_ap_base_db::Crate;
use ra_ap_hir_def::nameres::{MacroSubNs, crate_def_map};
use ra_ap_hir_def::resolver::HasResolver;
use ra_ap_hir_def::{DefWithBodyId, ModuleId};
use ra_ap_hir_expand::mod_path::{ModPath, PathKind};
use ra_ap_hir_expand::name::Name;
use ra_ap_hir_expand::{HirFileId, InFile, MacroDefId, MacroDefKind};
use ra_ap_span::ErasedFileAstId;
use ra_ap_syntax::{SyntaxKind, ast};
use rustc_hash::FxHashSet;

use crate::db::Db;
use crate::def::Def;
use crate::items::nested::{items_in_blocks, nested_items};
use crate::items::walk::{declarations, with_members};
use crate::load::{self, MacroUse, Scan, UseKind};
use crate::source::ranges::{syntax_of, written_range};

/// The items in the constants where macros put their impls, then those in the other bodies that may have one.
#[salsa::tracked(returns(deref))]
pub(crate) fn escaping_items(db: &dyn Db, krate: Crate) -> Vec<DefId> {
    let in_constants = unit_constants(db, krate).flat_map(|constant| items_in_constant(db, constant));
    let interface = db.interface(krate).filter(|it| !db.overrides_any_of(it));
    let has_others = interface.is_none_or(|interface| interface.has_impls_in_bodies);
    let others = has_others.then(|| crate_bodies_with_impls(db, krate)).into_iter().flatten();
    let mut seen = FxHashSet::default();
    let all = in_constants.chain(others.flat_map(|owner| nested_items(db, owner).iter().copied()));
    all.filter(|&item| seen.insert(item)).collect()
}

pub(crate) fn crate_bodies_with_impls(db: &dyn Db, krate: Crate) -> impl Iterator<Item = DefId> {
    #[salsa::tracked(returns(deref))]
    fn module_bodies_with_impls(db: &dyn Db, module: ModuleId) -> Vec<DefId> {
        declarations(db, module).into_iter().flat_map(|def| bodies_with_impls(db, def)).collect()
    }
    modules_unless_std(db, krate).flat_map(|module| module_bodies_with_impls(db, module)).copied()
}

pub(crate) fn unit_constants(db: &dyn Db, krate: Crate) -> impl Iterator<Item = Def> {
    #[salsa::tracked(returns(deref))]
    fn module_unit_constants(db: &dyn Db, module: ModuleId) -> Vec<Def> {
        declarations(db, module).into_iter().filter(|&def| may_hold_impls(db, def)).collect()
    }
    modules_unless_std(db, krate).flat_map(|module| module_unit_constants(db, module)).copied()
}

fn modules_unless_std(db: &dyn Db, krate: Crate) -> impl Iterator<Item = ModuleId> {
    crate_def_map(db, krate).modules().filter(move |_| !load::is_std(db, krate)).map(|(module, _)| module)
}

/// Those of an item outside bodies, and of its members. For a `const _`, those of the items in it. It may give too many.
pub(crate) fn bodies_with_impls(db: &dyn Db, def: Def) -> Vec<DefId> {
    let module = def.module(db);
    if !load::scan_of(db, def.ast_id(db)).is_some_and(|scan| may_write_impl(db, scan, module)) {
        return Vec::new();
    }
    let candidates = match may_hold_impls(db, def) {
        true => Vec::from_iter(items_in_constant(db, def).into_iter().map(|item| db.def(item))),
        false => with_members(db, def).collect(),
    };
    let may_hold = |&owner: &Def| {
        let scan = || Scan::of_syntax(&syntax_of(db, owner.ast_id(db)).value);
        owner.as_body_owner().is_some() && !may_hold_impls(db, owner) && may_write_impl(db, &scan(), module)
    };
    let owners = candidates.into_iter().filter(may_hold).map(|owner| db.id(owner));
    owners.filter(|&owner| !nested_items(db, owner).is_empty()).collect()
}

/// An impl in the length of an array or in a discriminant. It is in no body, so nothing leads to it.
pub(crate) fn has_impl_in_a_type(db: &dyn Db, def: Def) -> bool {
    let is_spelled = || {
        let written = written_range(db, def.ast_id(db));
        db.file_text(written.file_id.file_id(db)).text(db)[written.range].contains("impl")
    };
    matches!(def, Def::Adt(_) | Def::Alias(_))
        && is_spelled()
        && syntax_of(db, def.ast_id(db)).value.descendants().any(|node| node.kind() == SyntaxKind::IMPL)
}

/// A procedural macro may write anything, so it counts where it stands as an item or on one.
fn may_write_impl(db: &dyn Db, scan: &Scan, module: ModuleId) -> bool {
    let may_write = |used: &MacroUse| match macro_named(db, used, module) {
        Some(def) if def.is_proc_macro() => used.kind != UseKind::Expression,
        Some(def) => writes_impl(db, def, module),
        // The body may import it. An attribute that does not resolve is a tool's, or a derive's helper.
        None => used.kind != UseKind::Attribute,
    };
    scan.has_impl || scan.macros.iter().any(may_write)
}

fn writes_impl(db: &dyn Db, def: MacroDefId, caller: ModuleId) -> bool {
    memoized!(writes_impl, [returns(copy)], |db: &dyn Db, def: MacroDefId, caller: ModuleId| -> bool {
        has_impl_in_rules(db, def, caller, &mut FxHashSet::default())
    })
}

fn scan_of_rules(db: &dyn Db, file: HirFileId, rules: ErasedFileAstId) -> &Scan {
    memoized!(scan_of_rules, [returns(ref)], |db: &dyn Db, file: HirFileId, rules: ErasedFileAstId| -> Scan {
        Scan::of_syntax(&syntax_of(db, InFile::new(file, rules)).value)
    })
}

/// In its own rules, or in those of the macros that it calls.
fn has_impl_in_rules(db: &dyn Db, def: MacroDefId, caller: ModuleId, seen: &mut FxHashSet<MacroDefId>) -> bool {
    let MacroDefKind::Declarative(rules, _) = def.kind else { return def.is_include() };
    if load::is_std(db, def.krate) || !seen.insert(def) {
        return false;
    }
    let scan = scan_of_rules(db, rules.file_id, rules.value.erase());
    let home = crate_def_map(db, def.krate).root_module_id();
    let inner = scan.macros.iter().flat_map(|used| [home, caller].map(|module| macro_named(db, used, module)));
    scan.has_impl || inner.flatten().any(|inner| has_impl_in_rules(db, inner, caller, seen))
}

fn macro_named(db: &dyn Db, used: &MacroUse, module: ModuleId) -> Option<MacroDefId> {
    let supers = used.path.iter().take_while(|name| *name == "super").count();
    let (kind, skipped) = match used.path.first()?.as_str() {
        "crate" | "$crate" => (PathKind::Crate, 1),
        "self" => (PathKind::SELF, 1),
        "super" => (PathKind::Super(supers as u8), supers),
        _ => (PathKind::Plain, 0),
    };
    let path = ModPath::from_segments(kind, used.path[skipped..].iter().map(|name| Name::new_root(name)));
    let namespace = if used.kind == UseKind::Attribute { MacroSubNs::Attr } else { MacroSubNs::Bang };
    module.resolver(db).resolve_path_as_macro_def(db, &path, Some(namespace))
}

/// Those in its own blocks and, in turn, in the constants among them that may hold impls.
pub(crate) fn items_in_constant(db: &dyn Db, constant: Def) -> Vec<DefId> {
    #[salsa::tracked(returns(clone))]
    fn items_in_constant_of(db: &dyn Db, constant: DefWithBodyId) -> Vec<DefId> {
        let inside = items_in_blocks(db, constant);
        let constants = inside.iter().map(|&item| db.def(item)).filter(|&def| may_hold_impls(db, def));
        let deeper = Vec::from_iter(constants.flat_map(|inner| items_in_constant(db, inner)));
        [inside, deeper].concat()
    }
    constant.as_body_owner().map(|constant| items_in_constant_of(db, constant)).unwrap_or_default()
}

/// Macros put their impls in `const _: () = { .. }`, which older ones give a name.
pub(crate) fn may_hold_impls(db: &dyn Db, def: Def) -> bool {
    let Def::Const(constant) = def else { return false };
    let syntax = constant.loc(db).id.to_node(db);
    matches!(syntax.ty(), Some(ast::Type::TupleType(unit)) if unit.fields().next().is_none())
}
