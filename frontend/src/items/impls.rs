//! Finds impls. A crate's impls are indexed by trait from their syntax alone; only for a trait that is asked about
//! are headers lowered, to index by self type. The orphan rules say which crates need no look at all.

use std::sync::Arc;

use opaque_solver::{CrateId, DefId, Head, ImplScope, Kind};
use opaque_typeck::memoized;
use ra_ap_base_db::{Crate, CrateOrigin, LangCrateOrigin};
use ra_ap_hir_def::ImplId;
use ra_ap_hir_def::attrs::AttrFlags;
use ra_ap_hir_def::nameres::crate_def_map;
use rustc_hash::FxHashSet;

use crate::db::{Db, DefKey, number_of, numbered, settled};
use crate::def::Def;
use crate::interfaces::lookup::{listed_impls, may_list};
use crate::items::adt::derived_trait;
use crate::items::escaping::escaping_items;
use crate::items::impl_traits::{impl_traits, trait_of_impl};
use crate::items::nested::{nested_items, outermost_body};
use crate::items::self_type;
use crate::load;
use crate::lowered::{ImplsByHead, ImplsByTrait};
use crate::source::ranges::written_order;

/// An [`ImplScope`]: a crate, and the outermost body whose impls are seen too.
#[salsa::interned(revisions = usize::MAX)]
struct ImplScopeKey<'db> {
    #[returns(copy)]
    krate: CrateId,
    #[returns(copy)]
    body: Option<DefId>,
}

/// One object for each question, where salsa's own key would make every asker depend on it too.
#[salsa::interned(revisions = usize::MAX)]
struct ImplQuestion<'db> {
    #[returns(copy)]
    asked: (CrateId, Option<DefId>, Option<Head>),
}

/// The crate's index lacks the impls for a body's own types, so a body that has impls needs a scope of its own.
pub(crate) fn impl_scope(db: &dyn Db, def: DefId) -> ImplScope {
    let owner = outermost_body(db, def);
    let has_impls = nested_items(db, owner).iter().any(|&item| is_impl(db, item));
    ImplScope(number_of(ImplScopeKey::new(db, db.crate_of(def), has_impls.then_some(owner))))
}

fn is_impl(db: &dyn Db, item: DefId) -> bool {
    matches!(db.def(item), Def::Impl(_) | Def::Derive(_))
}

/// Without a trait, the inherent impls.
pub(crate) fn visible_impls(
    db: &dyn Db,
    scope: ImplScope,
    trait_def: Option<DefId>,
    head: Option<Head>,
) -> Arc<[DefId]> {
    let scope: ImplScopeKey<'_> = numbered(scope.0);
    let of_crate = answer_with_impls(db, ImplQuestion::new(db, (scope.krate(db), trait_def, head)));
    let Some(body) = scope.body(db) else { return of_crate };
    let own = impls_in_body(db, body, trait_def, head).into_iter().filter(|own| !of_crate.contains(own));
    of_crate.iter().copied().chain(own).collect()
}

/// A self type's constant may be a member of another impl.
#[salsa::tracked(returns(clone), cycle_initial = |_, _, _| Arc::default(), cycle_fn = |_, cycle, last, new, _| settled(cycle, last, new))]
fn answer_with_impls(db: &dyn Db, question: ImplQuestion<'_>) -> Arc<[DefId]> {
    let (krate, trait_def, head) = question.asked(db);
    let crates = crates_that_may_implement(db, krate, trait_def, head);
    let mut found: Vec<_> = crates.into_iter().flat_map(|it| impls_in(db, it, trait_def, head)).collect();
    let local_to_bodies = head.and_then(named_by).into_iter().chain(trait_def);
    found.extend(local_to_bodies.flat_map(|item| impls_in_body(db, outermost_body(db, item), trait_def, head)));

    let mut seen = FxHashSet::default();
    found.into_iter().filter(|&found| seen.insert(found)).collect()
}

fn impls_in_body(db: &dyn Db, body: DefId, trait_def: Option<DefId>, head: Option<Head>) -> Vec<DefId> {
    let impls = nested_items(db, body).iter().map(|&item| db.def(item));
    let index = index_by_head(db, &Vec::from_iter(impls.filter(|&def| implemented_trait(db, def) == Some(trait_def))));
    classes(head, trait_def).into_iter().flat_map(|class| index.of(class)).collect()
}

/// Whether [`visible_impls`] looks into a local crate.
pub(crate) fn can_be_edited(db: &dyn Db, scope: ImplScope, trait_def: DefId, head: Option<Head>) -> bool {
    let scope: ImplScopeKey<'_> = numbered(scope.0);
    let searched = || crates_that_may_implement(db, scope.krate(db), Some(trait_def), head);
    scope.body(db).is_some() || searched().into_iter().any(|krate| db.is_local(krate))
}

/// Whether it is written with one, resolved or not.
#[salsa::tracked(returns(copy))]
pub(crate) fn implements_a_trait(db: &dyn Db, key: DefKey<'_>) -> bool {
    !matches!(db.def(key.id()), Def::Impl(id) if id.loc(db).id.to_node(db).for_token().is_none())
}

/// A library's are in the order they are written in, which is the same with its interface and without.
fn impls_in(db: &dyn Db, krate: CrateId, trait_def: Option<DefId>, head: Option<Head>) -> Vec<DefId> {
    let listed = listed_impls(db, db.krate(krate), trait_def, head);
    let may_have_others = listed.as_ref().is_none_or(|listed| listed.may_have_others);
    let seen = may_have_others.then(|| impls_by_head(db, krate, trait_def));
    let mut left_out = listed.map(|listed| listed.left_out).unwrap_or_default();
    left_out.retain(|&def| implemented_trait(db, def) == Some(trait_def));
    let left_out = index_by_head(db, &left_out);
    let of_class = |class| {
        let mut impls: Vec<DefId> = seen.iter().flat_map(|seen| seen.of(class)).chain(left_out.of(class)).collect();
        if !db.is_local(krate) {
            impls.sort_by_cached_key(|&id| written_order(db, db.def(id).ast_id(db)));
        }
        impls
    };
    classes(head, trait_def).into_iter().flat_map(of_class).collect()
}

fn crates_that_may_implement(db: &dyn Db, from: CrateId, trait_def: Option<DefId>, head: Option<Head>) -> Vec<CrateId> {
    let named = head.and_then(named_by);
    let home = named.map(|def| db.crate_of(def));
    let mut crates: Vec<_> = trait_def.map(|def| db.crate_of(def)).into_iter().chain(home).collect();
    match trait_def {
        None if home.is_some_and(|home| !db.is_std(home)) => {}
        None => crates.extend(linked_crates(db, db.krate(from)).iter().filter(|&&krate| db.is_std(krate))),
        Some(trait_def) => {
            let is_fundamental = matches!(head, None | Some(Head::Rigid(Kind::Ref(_))))
                || named.is_some_and(|def| is_fundamental(db, def));
            let has_type_params = db.generics(trait_def).params.iter().skip(1).any(|it| !it.is_lifetime());
            if is_fundamental || has_type_params {
                let needed = crates.clone();
                let sees_both = |&krate: &CrateId| needed.iter().all(|&needed| can_name(db, krate, needed));
                crates.extend(implementors(db, from, trait_def).iter().copied().filter(sees_both));
            }
        }
    }
    crates
}

/// The linked crates, less the libraries whose interfaces list no impl of a trait. Each that is left costs every question
/// some dependencies.
fn implementors(db: &dyn Db, from: CrateId, trait_def: DefId) -> &[CrateId] {
    memoized!(implementors, [returns(deref)], |db: &dyn Db, from: CrateId, trait_def: DefId| -> Vec<CrateId> {
        let may_implement =
            |&it: &CrateId| can_name(db, it, db.crate_of(trait_def)) && may_list(db, db.krate(it), trait_def);
        linked_crates(db, db.krate(from)).iter().copied().filter(may_implement).collect()
    })
}

fn is_fundamental(db: &dyn Db, id: DefId) -> bool {
    matches!(db.def(id), Def::Adt(adt) if AttrFlags::query(db, adt.into()).contains(AttrFlags::FUNDAMENTAL))
}

fn can_name(db: &dyn Db, from: CrateId, krate: CrateId) -> bool {
    linked_crates(db, db.krate(from)).contains(&krate)
}

/// A crate and those whose impls it sees. What a proc-macro crate depends on is not linked into its users, nor
/// are `test` and the crates that std is built from.
#[salsa::tracked(returns(deref))]
pub(crate) fn linked_crates(db: &dyn Db, krate: Crate) -> Vec<CrateId> {
    let (data, krate) = (krate.data(db), db.crate_id(krate));
    let mut linked = vec![krate];
    for dependency in &data.dependencies {
        let dependency_data = dependency.crate_id.data(db);
        let is_linked = match dependency_data.origin {
            CrateOrigin::Lang(
                LangCrateOrigin::Core | LangCrateOrigin::Alloc | LangCrateOrigin::Std | LangCrateOrigin::ProcMacro,
            ) => true,
            CrateOrigin::Lang(_) => false,
            _ => !dependency_data.is_proc_macro && !db.is_std(krate),
        };
        if is_linked {
            linked.extend(linked_crates(db, dependency.crate_id));
        }
    }
    let mut seen = FxHashSet::default();
    linked.into_iter().filter(|&krate| seen.insert(krate)).collect()
}

pub(crate) fn impls_by_head(db: &dyn Db, krate: CrateId, trait_def: Option<DefId>) -> &ImplsByHead {
    memoized!(impls_by_head, [returns(ref), cycle_initial = |_, _, _| ImplsByHead::default(), cycle_fn = |_, cycle, last, new, _| settled(cycle, last, new)], |db: &dyn Db, krate: CrateId, trait_def: Option<DefId>| -> ImplsByHead {
        index_by_head(db, impls_by_trait(db, db.krate(krate)).get(&trait_def).map_or(&[], Vec::as_slice))
    })
}

fn index_by_head(db: &dyn Db, impls: &[Def]) -> ImplsByHead {
    let mut index = ImplsByHead::default();
    for &def in impls {
        let self_ty = match def {
            Def::Impl(impl_id) if is_reservation(db, impl_id) => continue,
            Def::Impl(impl_id) => self_type(db, impl_id),
            // Its head is all that counts, and its arguments would be more to verify after each edit.
            _ => Kind::Adt(db.id(def.generic_owner(db))).into(),
        };
        // It is for one of the parts of std that are left out, and would only make other goals ambiguous.
        if self_ty.is_unknown() && db.is_std(db.crate_of(db.id(def))) {
            continue;
        }
        index.all.push(db.id(def));
        index.by_head.entry(Head::of(self_ty)).or_default().push(db.id(def));
    }
    index
}

fn is_reservation(db: &dyn Db, impl_id: ImplId) -> bool {
    db.is_std(db.crate_of(db.id(impl_id)))
        && AttrFlags::query(db, impl_id.into()).contains(AttrFlags::RUSTC_RESERVATION_IMPL)
}

impl load::IndexImpls for load::Database {
    fn index_impls(&self, krate: Crate) {
        crate_def_map(self, krate).modules().for_each(|(module, _)| _ = impl_traits(self, module));
        if krate.data(self).origin.is_local() {
            escaping_items(self, krate);
        }
    }
}

#[salsa::tracked(returns(ref))]
pub(crate) fn impls_by_trait(db: &dyn Db, krate: Crate) -> ImplsByTrait {
    let modules = || crate_def_map(db, krate).modules();
    let mut index = ImplsByTrait::default();
    for &(impl_id, trait_id) in modules().flat_map(|(module, _)| impl_traits(db, module)) {
        index.entry(trait_id.map(|id| db.id(id))).or_default().push(Def::Impl(impl_id));
    }
    let derived = modules().flat_map(|(_, module)| module.scope.builtin_derive_impls().map(Def::Derive));
    for def in derived.chain(escaping_items(db, krate).iter().map(|&item| db.def(item))) {
        if let Some(trait_def) = implemented_trait(db, def) {
            index.entry(trait_def).or_default().push(def);
        }
    }
    index
}

/// `Some(None)` for an inherent impl. `None` for any other item, or if the trait does not resolve.
pub(super) fn implemented_trait(db: &dyn Db, def: Def) -> Option<Option<DefId>> {
    match def {
        Def::Impl(impl_id) => trait_of_unlisted_impl(db, impl_id),
        Def::Derive(derive) => derived_trait(db, derive).map(Some),
        _ => None,
    }
}

/// Of one that [`impl_traits`] does not list.
#[salsa::tracked(returns(copy))]
fn trait_of_unlisted_impl(db: &dyn Db, impl_id: ImplId) -> Option<Option<DefId>> {
    Some(trait_of_impl(db, impl_id)?.map(|id| db.id(id)))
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
