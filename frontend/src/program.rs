//! The memoized entry to each piece of lowering.

use std::sync::Arc;

use opaque_solver::{
    Adt, Args, Compiler, CrateId, DefId, Gap, Generics, Head, ImplHeader, ImplScope, Item, Lang, Member, Opaque,
    Predicate, Program, RuleSet, Signature, Site, TraitFlags, Ty, Variance,
};
use opaque_typeck::SourceProgram;
use opaque_typeck::body::{Body, ScopeId};
use ra_ap_hir_def::signatures::{StaticFlags, StaticSignature};

use crate::def::Def;
use crate::snapshot::{Snapshot, year};

impl Snapshot<'_> {
    pub fn program(&self) -> &dyn SourceProgram {
        self
    }

    /// Stands for an item that cannot be lowered without its own result.
    fn cycle(&self, def: DefId) -> Ty {
        Gap::new("a type is defined in terms of itself", Site::item(def)).into()
    }
}

impl Program for Snapshot<'_> {
    fn item(&self, def: DefId) -> Item {
        self.memos(def).items.get(def, || self.lower_item(def))
    }

    fn generics(&self, def: DefId) -> Arc<Generics> {
        self.params(def).generics.clone()
    }

    fn predicates(&self, def: DefId) -> Arc<[Predicate]> {
        self.memos(def).predicates.get(def, || self.lower_predicates(def))
    }

    fn super_predicates(&self, def: DefId) -> Arc<[Predicate]> {
        self.memos(def).super_predicates.get_acyclic(def, Arc::default, || self.lower_super_predicates(def))
    }

    fn item_bounds(&self, alias: DefId) -> Arc<[Predicate]> {
        self.memos(alias).item_bounds.get(alias, || self.lower_item_bounds(alias))
    }

    fn members(&self, container: DefId) -> Arc<[Member]> {
        self.memos(container).members.get(container, || self.lower_members(container))
    }

    fn trait_flags(&self, def: DefId) -> TraitFlags {
        self.memos(def).trait_flags.get(def, || self.lower_trait_flags(def))
    }

    fn impl_header(&self, def: DefId) -> ImplHeader {
        let on_cycle = || ImplHeader { trait_def: None, args: Args::new(&[self.cycle(def)]), is_negative: false };
        self.memos(def).impl_headers.get_acyclic(def, on_cycle, || self.lower_impl_header(def))
    }

    fn trait_impls(&self, scope: ImplScope, trait_def: DefId, head: Option<Head>) -> Arc<[DefId]> {
        self.visible_impls(scope, Some(trait_def), head)
    }

    fn adt(&self, def: DefId) -> Arc<Adt> {
        self.memos(def).adts.get(def, || Arc::new(self.adt_unless_undecided(def, self.lower_adt(def))))
    }

    fn variances(&self, adt: DefId) -> Arc<[Variance]> {
        self.memos(adt).variances.get(adt, || self.infer_variances(adt))
    }

    fn signature(&self, def: DefId) -> Signature {
        self.memos(def).signatures.get(def, || self.signature_unless_undecided(def, self.lower_signature(def)))
    }

    fn declared_type(&self, def: DefId) -> Option<Ty> {
        let lower = || Some(self.unless_undecided(def, self.lower_declared_type(def)?));
        self.memos(def).declared_types.get_acyclic(def, || Some(self.cycle(def)), lower)
    }

    fn opaque(&self, def: DefId) -> Opaque {
        self.memos(def).opaques.get(def, || self.lower_opaque(def))
    }

    fn lang_item(&self, item: Lang) -> Option<DefId> {
        self.tables.lang_items.get(item, || self.find_lang_item(item))
    }

    fn unwind_if_cancelled(&self) {
        self.project.unwind_if_cancelled();
    }
}

impl SourceProgram for Snapshot<'_> {
    fn body(&self, owner: DefId) -> Option<Arc<Body>> {
        match self.replaced_body {
            Some((replaced, body)) if replaced == owner => Some(body.clone()),
            _ => Some(self.lowered_body(owner)?.body.clone()),
        }
    }

    fn impl_scope(&self, def: DefId) -> ImplScope {
        self.find_impl_scope(def)
    }

    fn inherent_impls(&self, scope: ImplScope, head: Head) -> Arc<[DefId]> {
        self.visible_impls(scope, None, Some(head))
    }

    fn traits_in_scope(&self, scope: ScopeId) -> Arc<[DefId]> {
        self.tables.scopes.value(scope.0).traits
    }

    fn is_visible(&self, def: DefId, from: ScopeId) -> bool {
        self.is_visible_from(def, self.tables.scopes.value(from.0).module)
    }

    fn is_unstable(&self, member: DefId, from: CrateId) -> bool {
        self.needs_feature(member, from)
    }

    fn edition(&self, krate: CrateId) -> u16 {
        year(self.krate(krate).data(self.db).edition)
    }

    fn compiler(&self, krate: CrateId) -> Compiler {
        self.project.compiler(self.krate(krate))
    }

    fn declared_opaques(&self, def: DefId) -> Arc<[DefId]> {
        self.memos(def).declared_opaques.get(def, || self.find_declared_opaques(def))
    }

    fn definable_aliases(&self, owner: DefId, rules: RuleSet) -> Arc<[DefId]> {
        self.memos(owner).definable_aliases.get((owner, rules), || self.find_definable_aliases(owner, rules))
    }

    fn alias_definers(&self, opaque: DefId, rules: RuleSet) -> Arc<[DefId]> {
        self.memos(opaque).alias_definers.get((opaque, rules), || self.find_alias_definers(opaque, rules))
    }

    fn unlisted_parameter(&self, opaque: DefId) -> Option<Ty> {
        self.find_unlisted_parameter(opaque)
    }

    fn implements_a_trait(&self, impl_def: DefId) -> bool {
        !matches!(self.def(impl_def), Def::Impl(id) if id.loc(self.db).id.to_node(self.db).for_token().is_none())
    }

    fn is_shared(&self, def: DefId) -> bool {
        matches!(self.def(def), Def::Static(id) if !StaticSignature::of(self.db, id).flags.contains(StaticFlags::MUTABLE))
    }

    fn is_in_a_body(&self, item: DefId) -> bool {
        self.enclosing_body(item).is_some()
    }

    fn is_promotable(&self, function: DefId) -> bool {
        self.is_marked_promotable(function)
    }

    fn may_dangle(&self, impl_def: DefId, index: u32) -> bool {
        self.is_marked_may_dangle(impl_def, index)
    }

    fn is_recommended(&self, impl_def: DefId) -> bool {
        !self.is_marked_do_not_recommend(impl_def)
    }

    fn missing_impls(&self, krate: CrateId) -> Option<Gap> {
        self.why_impls_are_missing(krate)
    }

    fn misused_impl_traits(&self, item: DefId) -> Vec<(opaque_solver::Node, opaque_typeck::Misuse)> {
        self.find_misuses(item)
    }

    fn representation(&self, adt: DefId) -> Result<opaque_typeck::Representation, Gap> {
        self.find_representation(adt)
    }

    fn data_layout(&self, krate: CrateId) -> Option<String> {
        Some(self.krate(krate).workspace_data(self.db).target.as_ref().ok()?.data_layout.to_string())
    }

    fn missing_own_impls(&self, krate: CrateId) -> Option<Gap> {
        self.why_own_impls_are_missing(krate)
    }

    fn missing_impls_for(&self, item: DefId) -> Option<Gap> {
        self.why_impls_are_missing_for(item)
    }

    fn is_abridged(&self, krate: CrateId) -> bool {
        self.project.has_embedded_std() && self.is_std(krate)
    }
}
