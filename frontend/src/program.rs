//! The query behind each thing that the solver and the checker ask of a program.

use std::sync::Arc;

use opaque_solver::{
    Adt, Compiler, CrateId, DefId, Gap, Generics, Head, ImplHeader, ImplScope, Item, Lang, Member, Node, Opaque,
    Predicate, Program, RuleSet, Signature, Symbol, TraitFlags, Ty, Variance,
};
use opaque_typeck::body::{Body, ScopeId};
use opaque_typeck::{Misuse, Representation, SourceProgram};
use ra_ap_hir_def::signatures::{FunctionSignature, StaticFlags, StaticSignature};

use crate::body;
use crate::db::Db;
use crate::def::{Def, year};
use crate::items::{
    self, adt, attributes, defining, generics, impls, library, missing, misuse, nested, opaques, predicates,
    representation, scopes, variance, walk,
};
use crate::load::Database;
use crate::source::{names, written};

impl Database {
    fn as_db(&self) -> &dyn Db {
        self
    }
}

impl Program for Database {
    fn item(&self, def: DefId) -> Item {
        items::item(self, def.into())
    }

    fn generics(&self, def: DefId) -> Arc<Generics> {
        generics::params(self, def).generics.clone()
    }

    fn predicates(&self, def: DefId) -> Arc<[Predicate]> {
        predicates::predicates(self, def.into())
    }

    fn super_predicates(&self, def: DefId) -> Arc<[Predicate]> {
        predicates::super_predicates(self, def.into())
    }

    fn item_bounds(&self, alias: DefId) -> Arc<[Predicate]> {
        predicates::item_bounds(self, alias.into())
    }

    fn members(&self, container: DefId) -> Arc<[Member]> {
        items::members(self, container.into())
    }

    fn trait_flags(&self, def: DefId) -> TraitFlags {
        items::trait_flags(self, def.into())
    }

    fn impl_header(&self, def: DefId) -> ImplHeader {
        items::impl_header(self, def.into())
    }

    fn trait_impls(&self, scope: ImplScope, trait_def: DefId, head: Option<Head>) -> Arc<[DefId]> {
        impls::visible_impls(self, scope, Some(trait_def), head)
    }

    fn adt(&self, def: DefId) -> Arc<Adt> {
        adt::adt(self, def.into())
    }

    fn variances(&self, adt: DefId) -> Arc<[Variance]> {
        variance::variances(self, adt.into())
    }

    fn signature(&self, def: DefId) -> Signature {
        items::signature(self, def.into())
    }

    fn declared_type(&self, def: DefId) -> Option<Ty> {
        items::declared_type(self, def.into())
    }

    fn opaque(&self, def: DefId) -> Opaque {
        opaques::opaque(self, def.into())
    }

    fn lang_item(&self, item: Lang) -> Option<DefId> {
        library::lang_item(self, item)
    }

    fn can_be_edited(&self, def: DefId) -> bool {
        self.as_db().is_local(self.as_db().crate_of(def))
    }

    fn impls_can_be_edited(&self, scope: ImplScope, trait_def: DefId, head: Option<Head>) -> bool {
        impls::can_be_edited(self, scope, trait_def, head)
    }

    fn unwind_if_cancelled(&self) {
        Database::unwind_if_cancelled(self);
    }
}

#[salsa::db]
impl SourceProgram for Database {
    fn depend_on_libraries(&self) {
        self.depend_on_environment();
    }

    fn body(&self, owner: DefId) -> Option<Arc<Body>> {
        body::body(self, owner)
    }

    fn has_body(&self, owner: DefId) -> bool {
        body::has_body(self, self.as_db().def(owner))
    }

    fn has_syntax_errors(&self, owner: DefId) -> bool {
        body::is_half_typed(self, owner)
    }

    fn impl_scope(&self, def: DefId) -> ImplScope {
        impls::impl_scope(self, def)
    }

    fn inherent_impls(&self, scope: ImplScope, head: Head) -> Arc<[DefId]> {
        impls::visible_impls(self, scope, None, Some(head))
    }

    fn traits_in_scope(&self, scope: ScopeId) -> Arc<[DefId]> {
        scopes::traits_in_scope(self, scope.into())
    }

    fn is_visible(&self, def: DefId, from: ScopeId) -> bool {
        scopes::is_visible(self, def, from.into())
    }

    fn is_unstable(&self, member: DefId, from: CrateId) -> bool {
        library::needs_feature(self, member, from)
    }

    fn edition(&self, krate: CrateId) -> u16 {
        year(self.as_db().krate(krate).data(self).edition)
    }

    fn recursion_limit(&self, krate: CrateId) -> usize {
        library::recursion_limit(self, self.as_db().krate(krate))
    }

    fn items_of_crate(&self, krate: CrateId) -> Vec<DefId> {
        walk::items_of_crate(self, krate)
    }

    fn compiler(&self, krate: CrateId) -> Compiler {
        self.description(self.as_db().krate(krate)).compiler
    }

    fn declared_opaques(&self, def: DefId) -> Arc<[DefId]> {
        opaques::declared_opaques(self, def.into())
    }

    fn definable_aliases(&self, owner: DefId, rules: RuleSet) -> Arc<[DefId]> {
        defining::definable_aliases(self, owner, rules)
    }

    fn alias_definers(&self, opaque: DefId, rules: RuleSet) -> Arc<[DefId]> {
        defining::alias_definers(self, opaque, rules)
    }

    fn unlisted_parameter(&self, opaque: DefId) -> Option<Ty> {
        opaques::unlisted_parameter(self, opaque)
    }

    fn implements_a_trait(&self, impl_def: DefId) -> bool {
        impls::implements_a_trait(self, impl_def.into())
    }

    fn is_shared(&self, def: DefId) -> bool {
        matches!(self.as_db().def(def), Def::Static(id) if !StaticSignature::of(self, id).flags.contains(StaticFlags::MUTABLE))
    }

    fn library_name(&self, krate: CrateId) -> Symbol {
        names::library_name(self, self.as_db().krate(krate))
    }

    fn modules_around(&self, item: DefId) -> Vec<Symbol> {
        names::modules_around(self, item)
    }

    fn is_written_async(&self, function: DefId) -> bool {
        written::header(self, function).is_some_and(|header| header.async_keyword.is_some())
    }

    fn names_without_bounds(&self, item: DefId) -> Vec<Symbol> {
        defining::names_without_bounds(self, item)
    }

    fn is_in_a_body(&self, item: DefId) -> bool {
        nested::enclosing_body(self, item).is_some()
    }

    fn is_const_fn(&self, function: DefId) -> bool {
        matches!(self.as_db().def(function), Def::Fn(id) if FunctionSignature::of(self, id).is_const())
    }

    fn derives_over_fields(&self, def: DefId) -> Vec<DefId> {
        adt::derives_over_fields(self, def)
    }

    fn is_open_enum(&self, adt: DefId) -> bool {
        attributes::is_non_exhaustive_enum(self, adt)
    }

    fn is_promotable(&self, function: DefId) -> bool {
        attributes::is_marked_promotable(self, function)
    }

    fn may_dangle(&self, impl_def: DefId, index: u32) -> bool {
        attributes::is_marked_may_dangle(self, impl_def, index)
    }

    fn is_recommended(&self, impl_def: DefId) -> bool {
        !attributes::is_marked_do_not_recommend(self, impl_def)
    }

    fn missing_impls(&self, krate: CrateId) -> Option<Gap> {
        missing::why_impls_are_missing(self, krate)
    }

    fn misused_impl_traits(&self, item: DefId) -> Vec<(Node, Misuse)> {
        misuse::misuses(self, item.into())
    }

    fn representation(&self, adt: DefId) -> Result<Representation, Gap> {
        representation::representation(self, adt.into())
    }

    fn data_layout(&self, krate: CrateId) -> Option<String> {
        Some(self.as_db().krate(krate).workspace_data(self).target.as_ref().ok()?.data_layout.to_string())
    }

    fn missing_own_impls(&self, krate: CrateId) -> Option<Gap> {
        missing::why_own_impls_are_missing(self, krate)
    }

    fn missing_impls_for(&self, item: DefId) -> Option<Gap> {
        missing::why_impls_are_missing_for(self, item)
    }

    fn is_abridged(&self, krate: CrateId) -> bool {
        self.has_embedded_std() && self.as_db().is_std(krate)
    }
}
