//! Why a crate may have impls that we do not see. What a macro that failed would have written is unknown.

use std::iter;

use opaque_solver::{CrateId, DefId, Gap, Site};
use ra_ap_base_db::{Crate, SourceDatabase};
use ra_ap_hir_def::expr_store::{Body, ExpressionStoreDiagnostics};
use ra_ap_hir_def::nameres::diagnostics::DefDiagnosticKind;
use ra_ap_hir_def::nameres::{ModuleData, crate_def_map};
use ra_ap_hir_expand::{ExpandErrorKind, MacroCallId, MacroDefId};
use ra_ap_syntax::AstNode;
use ra_ap_syntax::ast::{self, HasName};

use crate::body::failed_calls;
use crate::db::Db;
use crate::def::Def;
use crate::items::escaping::{has_impl_in_a_type, unit_constants};
use crate::items::impls::{implemented_trait, linked_crates};
use crate::items::nested::macros_end;
use crate::items::walk::declarations;
use crate::load;
use crate::source::names::crate_name;
use crate::source::ranges::syntax_of;

/// In a crate or in one that it depends on.
pub(crate) fn why_impls_are_missing(db: &dyn Db, krate: CrateId) -> Option<Gap> {
    let krate = db.krate(krate);
    let unloaded = || krate.transitive_deps(db).into_iter().find_map(|below| loading_gap(db, below));
    linked_crates(db, krate).iter().find_map(|&it| why_own_impls_are_missing(db, it)).or_else(unloaded)
}

pub(crate) fn why_own_impls_are_missing(db: &dyn Db, krate: CrateId) -> Option<Gap> {
    let krate = Some(db.krate(krate)).filter(|_| !db.is_std(krate))?;
    let failed_derive = || db.failed_derives.get(&krate).map(|gap| *gap);
    loading_gap(db, krate).or_else(|| lost_impls(db, krate)).or_else(failed_derive)
}

fn loading_gap(db: &dyn Db, krate: Crate) -> Option<Gap> {
    Some(Gap::new(db.description(krate).gap.as_ref()?, None))
}

#[salsa::tracked(returns(copy))]
fn lost_impls(db: &dyn Db, krate: Crate) -> Option<Gap> {
    failed_macro(db, db.crate_id(krate)).or_else(|| lost_item(db, db.crate_id(krate)))
}

/// As [`why_own_impls_are_missing`] for an item's crate. A type's own derives are the likeliest reason.
pub(crate) fn why_impls_are_missing_for(db: &dyn Db, item: DefId) -> Option<Gap> {
    let (krate, def) = (db.crate_of(item), db.def(item));
    let of_crate = why_own_impls_are_missing(db, krate)?;
    let module = def.module(db);
    let of_types = module.def_map(db)[module].scope.derive_macro_invocs();
    let attributes = of_types.filter(|(adt, _)| adt.erase() == def.ast_id(db)).flat_map(|(_, all)| all);
    let calls = attributes.flat_map(|(_, _, calls)| calls).filter_map(|call| call.as_ref()?.as_ref().left());
    let failed = Vec::from_iter(calls.filter_map(|&call| Some((call, error_of(db, call)?))));
    let Some(&(_, error)) = failed.first() else { return Some(of_crate) };
    let names = Vec::from_iter(failed.iter().map(|(call, _)| macro_name(db, call.loc(db).def))).join(", ");
    let (ty, krate, why) = (db.item(item).name.as_str(), crate_name(db, krate), cause_of(db, error));
    Some(Gap::new(&format!("`#[derive({names})]` did not expand on `{ty}` in `{krate}` ({why})"), None))
}

/// Among those that stand as items, or in the constants where macros put their impls.
pub(crate) fn failed_macro(db: &dyn Db, krate: CrateId) -> Option<Gap> {
    let diagnostics = crate_def_map(db, db.krate(krate)).diagnostics();
    let diagnosed = diagnostics.iter().find_map(|diagnostic| match &diagnostic.kind {
        DefDiagnosticKind::MacroError { path, err, .. } => Some((path, cause_of(db, err))),
        _ => None,
    });
    let diagnosed = diagnosed.map(|(path, why)| unexpanded(db, &path.display_verbatim(db), krate, &why));
    diagnosed.or_else(|| {
        let in_constants = || unit_constants(db, db.krate(krate)).find_map(|it| failure_in_constant(db, it, krate));
        first_failed_call(db, db.krate(krate)).map(|call| failure_of(db, call)).or_else(in_constants)
    })
}

fn failure_in_constant(db: &dyn Db, constant: Def, krate: CrateId) -> Option<Gap> {
    let owner = constant.as_body_owner().filter(|&owner| macros_end(db, owner))?;
    let (body, source_map) = Body::with_source_map(db, owner);
    let modules = body.blocks(db).flat_map(|(_, def_map)| def_map.modules());
    let on_items = modules.flat_map(|(_, module)| module.scope.all_macro_calls());
    let failed = on_items.filter(|&call| error_of(db, call).is_some() && !call.loc(db).def.is_fn_like());
    // `const _: () = assert!(..)` and its kin write no impl.
    let is_of_std = |call: &MacroCallId| load::is_std(db, call.loc(db).def.krate);
    let called = failed_calls(db, source_map).into_iter().filter(|call| !is_of_std(call));
    let unresolved = source_map.diagnostics().iter().find_map(|diagnostic| match diagnostic {
        ExpressionStoreDiagnostics::UnresolvedMacroCall { path, .. } => {
            Some(unexpanded(db, &path.display_verbatim(db), krate, UNRESOLVED))
        }
        _ => None,
    });
    failed.chain(called).map(|call| failure_of(db, call)).min_by_key(|gap| gap.reason.as_str()).or(unresolved)
}

/// What is wrong with the text itself, and so the same in every run.
fn lost_item(db: &dyn Db, krate: CrateId) -> Option<Gap> {
    let def_map = crate_def_map(db, db.krate(krate));
    let unresolved = def_map.diagnostics().iter().find_map(|diagnostic| match &diagnostic.kind {
        DefDiagnosticKind::UnresolvedMacroCall { path, .. } => {
            Some(unexpanded(db, &path.display_verbatim(db), krate, UNRESOLVED))
        }
        DefDiagnosticKind::UnresolvedModule { .. } => {
            Some(Gap::new(&format!("a module's file is missing in `{}`", crate_name(db, krate)), None))
        }
        _ => None,
    });
    let of_module = |(module, data): (_, &ModuleData)| {
        if let Some(def) = declarations(db, module).into_iter().find(|&def| has_impl_in_a_type(db, def)) {
            return Some(Gap::new("an impl inside a type's definition is not read", Site::item(db.id(def))));
        }
        let mut impls = data.scope.trait_impls().filter(|_| db.is_local(krate));
        let broken = impls.find(|&it| implemented_trait(db, Def::Impl(it)).is_none())?;
        Some(Gap::new("the trait of an impl is not resolved", Site::item(db.id(broken))))
    };
    unresolved.or_else(|| def_map.modules().find_map(of_module))
}

/// It names the macro that the crate's author wrote, of which `call` may be a part.
pub(crate) fn failure_of(db: &dyn Db, call: MacroCallId) -> Gap {
    let error = error_of(db, call);
    let why = error.map_or("it wrote an error, or no impl".into(), |error| cause_of(db, error));
    let around = iter::successors(Some(call), |inner| inner.parent(db).macro_file());
    let written = around.filter(|it| !it.is_include_macro(db) && !it.is_derive_attr_pseudo_expansion(db));
    let outermost = written.last().unwrap_or(call).loc(db);
    unexpanded(db, &macro_name(db, outermost.def), db.crate_id(outermost.krate), &why)
}

fn macro_name(db: &dyn Db, def: MacroDefId) -> String {
    let definition = def.kind.erased_ast_id();
    let root = crate_def_map(db, def.krate);
    let mut exported = root[root.root_module_id()].scope.macros();
    // A derive has another name than its function.
    let exported = exported.find(|(_, item)| item.def.definition(db) == def).map(|(name, _)| name.as_str().into());
    let written = || Some(ast::AnyHasName::cast(syntax_of(db, definition).value)?.name()?.text().to_string());
    exported.or_else(written).unwrap_or_default()
}

fn cause_of(db: &dyn Db, error: &ExpandErrorKind) -> String {
    match error {
        &ExpandErrorKind::MissingProcMacroExpander(krate) => {
            db.description(krate).gap.as_deref().unwrap_or("its library does not have it").to_owned()
        }
        ExpandErrorKind::ProcMacroPanic(message) | ExpandErrorKind::Other(message) => {
            message.lines().next().unwrap_or_default().to_owned()
        }
        ExpandErrorKind::RecursionOverflow => "it nests too deeply".into(),
        _ => "its rules do not fit its input".into(),
    }
}

fn unexpanded(db: &dyn Db, name: &dyn std::fmt::Display, krate: CrateId, why: &str) -> Gap {
    Gap::new(&format!("the macro `{name}` did not expand in `{}` ({why})", crate_name(db, krate)), None)
}

const UNRESOLVED: &str = "it is not found";

fn error_of(db: &dyn SourceDatabase, call: MacroCallId) -> Option<&ExpandErrorKind> {
    call.parse_macro_expansion(db).err.as_ref().map(|error| error.kind())
}

/// A query, so that a library's expansions are looked at once and need not be kept.
#[salsa::tracked(returns(copy))]
fn first_failed_call(db: &dyn SourceDatabase, krate: Crate) -> Option<MacroCallId> {
    crate_def_map(db, krate).modules().find_map(|(_, module)| {
        let failed = module.scope.all_macro_calls().filter(|&call| error_of(db, call).is_some());
        failed.min_by_key(|call| call.loc(db).kind.original_call_range(db, krate).range.start())
    })
}
