//! Finds impls. A crate's impls are indexed by trait from their syntax alone; only for a trait that is asked about
//! are headers lowered, to index by self type. The orphan rules say which crates need no look at all.

use std::rc::Rc;
use std::sync::Arc;

use opaque_solver::{CrateId, DefId, Head, ImplScope, Kind, Program};
use ra_ap_base_db::{CrateOrigin, LangCrateOrigin};
use ra_ap_hir_def::ImplId;
use ra_ap_hir_def::attrs::AttrFlags;
use ra_ap_hir_def::nameres::crate_def_map;
use rustc_hash::FxHashSet;

use crate::Snapshot;
use crate::def::Def;
use crate::load;
use crate::lowered::{ImplsByHead, ImplsByTrait};

impl Snapshot<'_> {
    /// The crate's index lacks the impls for a body's own types, so a body that has impls needs a scope of its own.
    pub(crate) fn find_impl_scope(&self, def: DefId) -> ImplScope {
        let owner = self.outermost_body(def);
        let has_impls = self.nested_items(owner).items.iter().any(|&item| self.is_impl(item));
        ImplScope(self.tables.impl_scopes.number((self.crate_of(def), has_impls.then_some(owner))))
    }

    fn is_impl(&self, item: DefId) -> bool {
        matches!(self.def(item), Def::Impl(_) | Def::Derive(_))
    }

    /// Without a trait, the inherent impls.
    pub(crate) fn visible_impls(&self, scope: ImplScope, trait_def: Option<DefId>, head: Option<Head>) -> Arc<[DefId]> {
        let (krate, owner) = self.tables.impl_scopes.value(scope.0);
        self.crate_memos(krate).visible_impls.get_acyclic((scope, trait_def, head), Arc::default, || {
            let crates = self.crates_that_may_implement(krate, trait_def, head);
            let mut found: Vec<_> = crates.into_iter().flat_map(|it| self.impls_in(it, trait_def, head)).collect();

            let local_to_bodies = head.and_then(named_by).into_iter().chain(trait_def);
            for body in local_to_bodies.map(|item| self.outermost_body(item)).chain(owner) {
                let nested = self.nested_items(body);
                let impls = nested.items.iter().map(|&item| self.def(item));
                let impls: Vec<_> = impls.filter(|&def| self.implemented_trait(def) == Some(trait_def)).collect();
                let index = self.index_by_head(&impls);
                found.extend(classes(head, trait_def).into_iter().flat_map(|class| index.of(class)));
            }

            let mut seen = FxHashSet::default();
            found.into_iter().filter(|&found| seen.insert(found)).collect()
        })
    }

    /// A library's are in the order they are written in, which is the same with its interface and without.
    fn impls_in(&self, krate: CrateId, trait_def: Option<DefId>, head: Option<Head>) -> Vec<DefId> {
        let listed = self.listed_impls(self.krate(krate), trait_def, head);
        let may_have_others = listed.as_ref().is_none_or(|listed| listed.may_have_others);
        let seen = if may_have_others { self.impls_by_head(krate, trait_def) } else { Rc::default() };
        let mut left_out = listed.map(|listed| listed.left_out).unwrap_or_default();
        left_out.retain(|&def| self.implemented_trait(def) == Some(trait_def));
        let left_out = self.index_by_head(&left_out);
        let of_class = |class| {
            let mut impls: Vec<DefId> = seen.of(class).chain(left_out.of(class)).collect();
            if !self.is_local(krate) {
                impls.sort_by_cached_key(|&id| self.written_order(self.def(id).ast_id(self.db)));
            }
            impls
        };
        classes(head, trait_def).into_iter().flat_map(of_class).collect()
    }

    fn crates_that_may_implement(&self, from: CrateId, trait_def: Option<DefId>, head: Option<Head>) -> Vec<CrateId> {
        let named = head.and_then(named_by);
        let home = named.map(|def| self.crate_of(def));
        let linked = self.linked_crates(from);
        let mut crates: Vec<_> = trait_def.map(|def| self.crate_of(def)).into_iter().chain(home).collect();
        match trait_def {
            None if home.is_some_and(|home| !self.is_std(home)) => {}
            None => crates.extend(linked.iter().filter(|&&krate| self.is_std(krate))),
            Some(trait_def) => {
                let is_fundamental = matches!(head, None | Some(Head::Rigid(Kind::Ref(_))))
                    || named.is_some_and(|def| self.is_fundamental(def));
                let has_type_params = self.generics(trait_def).params.iter().skip(1).any(|it| !it.is_lifetime());
                if is_fundamental || has_type_params {
                    let needed = crates.clone();
                    let sees_both = |&krate: &CrateId| needed.iter().all(|&needed| self.can_name(krate, needed));
                    crates.extend(linked.iter().copied().filter(sees_both));
                }
            }
        }
        crates
    }

    fn is_fundamental(&self, id: DefId) -> bool {
        matches!(self.def(id), Def::Adt(adt) if AttrFlags::query(self.db, adt.into()).contains(AttrFlags::FUNDAMENTAL))
    }

    fn can_name(&self, from: CrateId, krate: CrateId) -> bool {
        self.linked_crates(from).contains(&krate)
    }

    /// A crate and those whose impls it sees. What a proc-macro crate depends on is not linked into its users, nor
    /// are `test` and the crates that std is built from.
    pub(crate) fn linked_crates(&self, krate: CrateId) -> Rc<[CrateId]> {
        self.crate_memos(krate).linked_crates.get((), || {
            let data = self.krate(krate).data(self.db);
            let mut linked = vec![krate];
            for dependency in &data.dependencies {
                let dependency_data = dependency.crate_id.data(self.db);
                let is_linked = match dependency_data.origin {
                    CrateOrigin::Lang(
                        LangCrateOrigin::Core
                        | LangCrateOrigin::Alloc
                        | LangCrateOrigin::Std
                        | LangCrateOrigin::ProcMacro,
                    ) => true,
                    CrateOrigin::Lang(_) => false,
                    _ => !dependency_data.is_proc_macro && !self.is_std(krate),
                };
                if is_linked {
                    linked.extend(self.linked_crates(self.crate_id(dependency.crate_id)).iter());
                }
            }
            let mut seen = FxHashSet::default();
            linked.into_iter().filter(|&krate| seen.insert(krate)).collect()
        })
    }

    pub(crate) fn impls_by_head(&self, krate: CrateId, trait_def: Option<DefId>) -> Rc<ImplsByHead> {
        self.crate_memos(krate).impls_by_head.get_acyclic(trait_def, Rc::default, || {
            Rc::new(self.index_by_head(self.impls_by_trait(krate).get(&trait_def).map_or(&[], Vec::as_slice)))
        })
    }

    fn index_by_head(&self, impls: &[Def]) -> ImplsByHead {
        let mut index = ImplsByHead::default();
        for &def in impls {
            let self_ty = match def {
                Def::Impl(impl_id) if self.is_reservation(impl_id) => continue,
                Def::Impl(impl_id) => self.self_type(impl_id),
                _ => self.adt_identity(self.id(def.generic_owner(self.db))),
            };
            // It is for one of the parts of std that are left out, and would only make other goals ambiguous.
            if self_ty.is_unknown() && self.is_std(self.crate_of(self.id(def))) {
                continue;
            }
            index.all.push(self.id(def));
            index.by_head.entry(Head::of(self_ty)).or_default().push(self.id(def));
        }
        index
    }

    fn is_reservation(&self, impl_id: ImplId) -> bool {
        self.is_std(self.crate_of(self.id(impl_id)))
            && AttrFlags::query(self.db, impl_id.into()).contains(AttrFlags::RUSTC_RESERVATION_IMPL)
    }

    pub(crate) fn impls_by_trait(&self, krate: CrateId) -> Rc<ImplsByTrait> {
        self.crate_memos(krate).impls_by_trait.get((), || {
            let modules = crate_def_map(self.db, self.krate(krate)).modules();
            let derived = modules.flat_map(|(_, module)| module.scope.builtin_derive_impls().map(Def::Derive));
            let in_bodies = self.escaping_items(krate);
            let mut index = ImplsByTrait::default();
            for &(impl_id, trait_id) in load::impl_traits(self.db, self.krate(krate)) {
                index.entry(trait_id.map(|id| self.id(id))).or_default().push(Def::Impl(impl_id));
            }
            for def in derived.chain(in_bodies.items.iter().map(|&item| self.def(item))) {
                self.unwind_if_cancelled();
                if let Some(trait_def) = self.implemented_trait(def) {
                    index.entry(trait_def).or_default().push(def);
                }
            }
            Rc::new(index)
        })
    }

    /// `Some(None)` for an inherent impl. `None` for any other item, or if the trait does not resolve.
    pub(super) fn implemented_trait(&self, def: Def) -> Option<Option<DefId>> {
        match def {
            Def::Impl(impl_id) => Some(load::trait_of_impl(self.db, impl_id)?.map(|id| self.id(id))),
            Def::Derive(derive) => self.derived_trait(derive).map(Some),
            _ => None,
        }
    }
}

/// Some of the impls in an index.
#[derive(Clone, Copy)]
enum Class {
    All,
    WithHead(Option<Head>),
}

/// Those that may apply to a type, the closest first. Only a trait has blanket impls.
fn classes(head: Option<Head>, trait_def: Option<DefId>) -> Vec<Class> {
    match (head, trait_def) {
        (None, _) => vec![Class::All],
        (Some(_), None) => vec![Class::WithHead(head)],
        (Some(_), Some(_)) => [head, Some(Head::Unnameable), None].map(Class::WithHead).into(),
    }
}

impl ImplsByHead {
    fn of(&self, class: Class) -> impl Iterator<Item = DefId> {
        let impls = match class {
            Class::All => Some(&self.all),
            Class::WithHead(head) => self.by_head.get(&head),
        };
        impls.into_iter().flatten().copied()
    }
}

fn named_by(head: Head) -> Option<DefId> {
    match head {
        Head::Rigid(Kind::Adt(def) | Kind::Foreign(def)) => Some(def),
        Head::Dyn(principal) => principal,
        _ => None,
    }
}
