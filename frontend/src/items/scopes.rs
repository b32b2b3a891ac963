//! What can be seen from a place in a body.

use opaque_solver::{DefId, Program};
use opaque_typeck::body::ScopeId;
use ra_ap_hir_def::ModuleId;
use ra_ap_hir_def::resolver::HasResolver;
use ra_ap_hir_def::signatures::VariantFields;

use crate::Snapshot;
use crate::def::Def;
use crate::lowered::Scope;

impl Snapshot<'_> {
    /// The scope of a module or block, for code in the body of `owner`.
    pub(crate) fn scope(&self, module: ModuleId, owner: DefId) -> ScopeId {
        let own_trait = self.def(owner).container(self.db).and_then(|container| match container {
            Def::Trait(id) => Some(self.id(id)),
            _ => self.impl_header(self.id(container)).trait_def,
        });
        self.memos(owner).scopes.get((module, own_trait), || {
            let imported = module.resolver(self.db).traits_in_scope(self.db);
            let mut traits: Vec<_> = imported.into_iter().map(|id| self.id(id)).chain(own_trait).collect();
            // By name, since ids depend on what was asked first.
            traits.sort_by_cached_key(|&id| (self.item(id).name, id));
            traits.dedup();
            ScopeId(self.tables.scopes.number(Scope { module, traits: traits.into() }))
        })
    }

    pub(crate) fn is_visible_from(&self, id: DefId, module: ModuleId) -> bool {
        let visibility = match self.def(id) {
            Def::Field(field) => Some(VariantFields::field_visibilities(self.db, field.parent)[field.local_id]),
            def => def.as_member().map(|member| member.assoc_visibility(self.db)),
        };
        visibility.is_none_or(|visibility| visibility.is_visible_from(self.db, module))
    }
}
