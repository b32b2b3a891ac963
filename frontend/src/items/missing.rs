//! Why a crate may have impls that we do not see. What a macro that failed would have written is unknown.

use std::iter;

use opaque_solver::{CrateId, DefId, Gap, Program, Site};
use ra_ap_base_db::{Crate, SourceDatabase};
use ra_ap_hir_def::expr_store::{Body, ExpressionStoreDiagnostics};
use ra_ap_hir_def::nameres::diagnostics::DefDiagnosticKind;
use ra_ap_hir_def::nameres::{ModuleData, crate_def_map};
use ra_ap_hir_expand::{ExpandErrorKind, MacroCallId, MacroDefId};
use ra_ap_syntax::AstNode;
use ra_ap_syntax::ast::{self, HasName};

use crate::body::failed_calls;
use crate::def::Def;
use crate::{Snapshot, load};

impl Snapshot<'_> {
    /// In a crate or in one that it depends on.
    pub(crate) fn why_impls_are_missing(&self, krate: CrateId) -> Option<Gap> {
        let unloaded = || self.project.missing_impls(self.krate(krate)).map(|reason| Gap::new(reason, None));
        self.linked_crates(krate).iter().find_map(|&it| self.why_own_impls_are_missing(it)).or_else(unloaded)
    }

    pub(crate) fn why_own_impls_are_missing(&self, krate: CrateId) -> Option<Gap> {
        if self.is_std(krate) {
            return None;
        }
        let (memos, unloaded) = (self.crate_memos(krate), self.project.loading_gap(self.krate(krate)));
        let find = || self.failed_macro(krate).or_else(|| self.lost_item(krate));
        unloaded
            .map(|it| Gap::new(it, None))
            .or_else(|| memos.missing_impls.get((), find))
            .or(memos.failed_derive.get())
    }

    /// As [`Self::why_own_impls_are_missing`] for an item's crate. A type's own derives are the likeliest reason.
    pub(crate) fn why_impls_are_missing_for(&self, item: DefId) -> Option<Gap> {
        let (krate, def) = (self.crate_of(item), self.def(item));
        let of_crate = self.why_own_impls_are_missing(krate)?;
        let module = def.module(self.db);
        let of_types = module.def_map(self.db)[module].scope.derive_macro_invocs();
        let attributes = of_types.filter(|(adt, _)| adt.erase() == def.ast_id(self.db)).flat_map(|(_, all)| all);
        let calls = attributes.flat_map(|(_, _, calls)| calls).filter_map(|call| call.as_ref()?.as_ref().left());
        let failed = Vec::from_iter(calls.filter_map(|&call| Some((call, error_of(self.db, call)?))));
        let Some(&(_, error)) = failed.first() else { return Some(of_crate) };
        let names = Vec::from_iter(failed.iter().map(|(call, _)| self.macro_name(call.loc(self.db).def))).join(", ");
        let (ty, krate, why) = (self.item(item).name.as_str(), self.crate_name(krate), self.cause_of(error));
        Some(Gap::new(&format!("`#[derive({names})]` did not expand on `{ty}` in `{krate}` ({why})"), None))
    }

    /// Among those that stand as items, or in the constants where macros put their impls.
    pub(crate) fn failed_macro(&self, krate: CrateId) -> Option<Gap> {
        let diagnostics = crate_def_map(self.db, self.krate(krate)).diagnostics();
        let unexpanded = diagnostics.iter().find_map(|diagnostic| match &diagnostic.kind {
            DefDiagnosticKind::MacroError { path, err, .. } => Some((path, self.cause_of(err))),
            _ => None,
        });
        let unexpanded = unexpanded.map(|(path, why)| self.unexpanded(&path.display_verbatim(self.db), krate, &why));
        unexpanded.or_else(|| {
            let in_constants =
                || self.unit_constants(krate).into_iter().find_map(|it| self.failure_in_constant(it, krate));
            first_failed_call(self.db, self.krate(krate)).map(|call| self.failure_of(call)).or_else(in_constants)
        })
    }

    fn failure_in_constant(&self, constant: Def, krate: CrateId) -> Option<Gap> {
        let owner = constant.as_body_owner().filter(|_| self.macros_end(self.id(constant)))?;
        let (body, source_map) = Body::with_source_map(self.db, owner);
        let modules = body.blocks(self.db).flat_map(|(_, def_map)| def_map.modules());
        let on_items = modules.flat_map(|(_, module)| module.scope.all_macro_calls());
        let failed = on_items.filter(|&call| error_of(self.db, call).is_some() && !call.loc(self.db).def.is_fn_like());
        // `const _: () = assert!(..)` and its kin write no impl.
        let is_of_std = |call: &MacroCallId| load::is_std(self.db, call.loc(self.db).def.krate);
        let called = failed_calls(self.db, source_map).into_iter().filter(|call| !is_of_std(call));
        let unresolved = source_map.diagnostics().iter().find_map(|diagnostic| match diagnostic {
            ExpressionStoreDiagnostics::UnresolvedMacroCall { path, .. } => {
                Some(self.unexpanded(&path.display_verbatim(self.db), krate, UNRESOLVED))
            }
            _ => None,
        });
        failed.chain(called).map(|call| self.failure_of(call)).min_by_key(|gap| gap.reason.as_str()).or(unresolved)
    }

    /// What is wrong with the text itself, and so the same in every run.
    fn lost_item(&self, krate: CrateId) -> Option<Gap> {
        let def_map = crate_def_map(self.db, self.krate(krate));
        let unresolved = def_map.diagnostics().iter().find_map(|diagnostic| match &diagnostic.kind {
            DefDiagnosticKind::UnresolvedMacroCall { path, .. } => {
                Some(self.unexpanded(&path.display_verbatim(self.db), krate, UNRESOLVED))
            }
            DefDiagnosticKind::UnresolvedModule { .. } => {
                Some(Gap::new(&format!("a module's file is missing in `{}`", self.crate_name(krate)), None))
            }
            _ => None,
        });
        let of_module = |(module, data): (_, &ModuleData)| {
            if let Some(def) = self.declarations(module).into_iter().find(|&def| self.has_impl_in_a_type(def)) {
                return Some(Gap::new("an impl inside a type's definition is not read", Site::item(self.id(def))));
            }
            let mut impls = data.scope.trait_impls().filter(|_| self.is_local(krate));
            let broken = impls.find(|&it| self.implemented_trait(Def::Impl(it)).is_none())?;
            Some(Gap::new("the trait of an impl is not resolved", Site::item(self.id(broken))))
        };
        unresolved.or_else(|| def_map.modules().find_map(of_module))
    }

    /// It names the macro that the crate's author wrote, of which `call` may be a part.
    pub(crate) fn failure_of(&self, call: MacroCallId) -> Gap {
        let error = error_of(self.db, call);
        let why = error.map_or("it wrote an error, or no impl".into(), |error| self.cause_of(error));
        let around = iter::successors(Some(call), |inner| inner.parent(self.db).macro_file());
        let written = around.filter(|it| !it.is_include_macro(self.db) && !it.is_derive_attr_pseudo_expansion(self.db));
        let outermost = written.last().unwrap_or(call).loc(self.db);
        self.unexpanded(&self.macro_name(outermost.def), self.crate_id(outermost.krate), &why)
    }

    fn macro_name(&self, def: MacroDefId) -> String {
        let definition = def.kind.erased_ast_id();
        let root = crate_def_map(self.db, def.krate);
        let mut exported = root[root.root_module_id()].scope.macros();
        // A derive has another name than its function.
        let exported =
            exported.find(|(_, item)| item.def.definition(self.db) == def).map(|(name, _)| name.as_str().into());
        let written = || Some(ast::AnyHasName::cast(self.syntax_of(definition).value)?.name()?.text().to_string());
        exported.or_else(written).unwrap_or_default()
    }

    fn cause_of(&self, error: &ExpandErrorKind) -> String {
        match error {
            &ExpandErrorKind::MissingProcMacroExpander(krate) => {
                self.project.loading_gap(krate).unwrap_or("its library does not have it").to_owned()
            }
            ExpandErrorKind::ProcMacroPanic(message) | ExpandErrorKind::Other(message) => {
                message.lines().next().unwrap_or_default().to_owned()
            }
            ExpandErrorKind::RecursionOverflow => "it nests too deeply".into(),
            _ => "its rules do not fit its input".into(),
        }
    }

    fn unexpanded(&self, name: &dyn std::fmt::Display, krate: CrateId, why: &str) -> Gap {
        Gap::new(&format!("the macro `{name}` did not expand in `{}` ({why})", self.crate_name(krate)), None)
    }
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
