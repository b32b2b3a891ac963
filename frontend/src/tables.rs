//! What outlives a snapshot. Ids are never dropped; memos are dropped crate by crate.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use opaque_solver::{
    Adt, CrateId, DefId, Gap, Head, ImplHeader, ImplScope, Item, Lang, Member, Opaque, Predicate, RuleSet, Scalar,
    Signature, TraitFlags, Ty, Variance,
};
use opaque_typeck::body::ScopeId;
use ra_ap_base_db::{Crate, FileId};
use ra_ap_hir_def::item_scope::ImportOrExternCrate;
use ra_ap_hir_def::resolver::TypeNs;
use ra_ap_hir_def::{ModuleId, TraitId};
use ra_ap_hir_expand::MacroDefId;
use ra_ap_hir_expand::name::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::AliasUsage;
use crate::def::Def;
use crate::load::{MacroUse, Scan};
use crate::lowered::{
    Associated, EscapingItems, ImplsByHead, ImplsByTrait, LoweredBody, NestedItems, Params, Scope, UndecidedNames,
};
use crate::outline::Outline;

/// The ids given out for a project, and what has been lowered of it.
#[derive(Default)]
pub struct Tables {
    pub(crate) defs: Ids<Def>,
    /// The crate of each def.
    pub(crate) def_crates: RefCell<Vec<CrateId>>,
    /// The defs that are no function, nor part of one, nor in any body.
    pub(crate) apart_from_functions: RefCell<FxHashSet<DefId>>,
    /// For an item inside a body, that body's owner.
    pub(crate) enclosing_bodies: RefCell<FxHashMap<DefId, DefId>>,
    pub(crate) crates: Ids<Crate>,
    pub(crate) scopes: Ids<Scope>,
    /// A crate, and the outermost body whose impls are seen too.
    pub(crate) impl_scopes: Ids<(CrateId, Option<DefId>)>,
    pub(crate) memos: RefCell<FxHashMap<CrateId, Rc<Memos>>>,
    /// The first crate in focus. A project has one standard library, so any crate leads to it.
    pub(crate) library_user: Option<Crate>,
    pub(crate) lang_items: Memo<Lang, Option<DefId>>,
    /// The crates of the file or targets being asked about, best first.
    pub(crate) focus: Vec<Crate>,
    /// The files that were asked about, so that edits are likely to follow.
    pub(crate) watched_texts: FxHashMap<FileId, Box<str>>,
    /// Of those whose last edit was outside bodies, as the next one is likely to be.
    pub(crate) outlines: Memo<FileId, Rc<Outline>>,
    /// Set while edits are being examined. If that is cut short, nothing lowered can be trusted.
    pub(crate) is_behind: bool,
}

/// What is known of one crate. It depends only on that crate and its dependencies.
#[derive(Default)]
pub(crate) struct Memos {
    pub items: Memo<DefId, Item>,
    pub params: Memo<DefId, Rc<Params>>,
    pub defaults: Memo<(DefId, usize), Option<Ty>>,
    pub predicates: Memo<DefId, Arc<[Predicate]>>,
    pub super_predicates: Memo<DefId, Arc<[Predicate]>>,
    pub item_bounds: Memo<DefId, Arc<[Predicate]>>,
    pub members: Memo<DefId, Arc<[Member]>>,
    pub trait_flags: Memo<DefId, TraitFlags>,
    pub impl_headers: Memo<DefId, ImplHeader>,
    pub adts: Memo<DefId, Arc<Adt>>,
    pub variances: Memo<DefId, Arc<[Variance]>>,
    pub signatures: Memo<DefId, Signature>,
    pub declared_types: Memo<DefId, Option<Ty>>,
    pub const_values: Memo<DefId, Option<Scalar>>,
    pub opaques: Memo<DefId, Opaque>,
    pub declared_opaques: Memo<DefId, Arc<[DefId]>>,
    pub supertraits: Memo<DefId, Rc<[TraitId]>>,
    pub trait_associated: Memo<(DefId, Name), Option<Associated>>,
    pub param_associated: Memo<(DefId, u32, Name), Option<Associated>>,

    pub bodies: Memo<DefId, Option<Rc<LoweredBody>>>,
    pub macros_end: Memo<DefId, bool>,
    pub nested_items: Memo<DefId, Rc<NestedItems>>,
    pub scopes: Memo<(ModuleId, Option<DefId>), ScopeId>,
    pub definable_aliases: Memo<(DefId, RuleSet), Arc<[DefId]>>,
    pub alias_definers: Memo<(DefId, RuleSet), Arc<[DefId]>>,

    pub linked_crates: Memo<(), Rc<[CrateId]>>,
    pub escaping_items: Memo<(), Rc<EscapingItems>>,
    pub macro_scans: Memo<MacroDefId, Rc<Scan>>,
    pub impl_writing_macros: Memo<(ModuleId, MacroUse), bool>,
    pub impls_by_trait: Memo<(), Rc<ImplsByTrait>>,
    /// The crate's own impls of a trait or, without one, its inherent impls.
    pub impls_by_head: Memo<Option<DefId>, Rc<ImplsByHead>>,
    pub visible_impls: Memo<ImplQuery, Arc<[DefId]>>,
    pub missing_impls: Memo<(), Option<Gap>>,
    /// Set when a derive that the saved interface left out is asked for, and fails.
    pub failed_derive: Cell<Option<Gap>>,
    pub undecided_names: Memo<(), Option<Rc<UndecidedNames>>>,
    pub names_of_several_types: Memo<(), Rc<FxHashSet<Name>>>,
    pub followed_imports: Memo<(ImportOrExternCrate, Name), Option<TypeNs>>,
    pub alias_usage: Memo<(), AliasUsage>,
}

impl Memos {
    /// What stands after an edit to [plain functions](crate::outline). `apart` holds the defs that no such edit touches.
    pub(crate) fn without_functions(self, apart: &FxHashSet<DefId>) -> Memos {
        // A function under a `cfg` can make any name undecided.
        if self.undecided_names.peek(&()).flatten().is_some() {
            return Memos::default();
        }
        let is_apart = |def: &DefId| apart.contains(def);
        Memos {
            items: self.items.only(is_apart),
            params: self.params.only(is_apart),
            predicates: self.predicates.only(is_apart),
            super_predicates: self.super_predicates.only(is_apart),
            impl_headers: self.impl_headers.only(is_apart),
            adts: self.adts.only(is_apart),
            variances: self.variances.only(is_apart),
            declared_types: self.declared_types.only(is_apart),
            supertraits: self.supertraits.only(is_apart),
            linked_crates: self.linked_crates,
            escaping_items: self.escaping_items,
            impls_by_trait: self.impls_by_trait,
            impls_by_head: self.impls_by_head,
            missing_impls: self.missing_impls,
            names_of_several_types: self.names_of_several_types,
            ..Memos::default()
        }
    }
}

/// From where, of which trait, and for which self type.
type ImplQuery = (ImplScope, Option<DefId>, Option<Head>);

/// Numbers values in the order they are first seen.
pub(crate) struct Ids<T> {
    values: RefCell<Vec<T>>,
    numbers: RefCell<FxHashMap<T, u32>>,
}

impl<T> Default for Ids<T> {
    fn default() -> Self {
        Ids { values: RefCell::default(), numbers: RefCell::default() }
    }
}

impl<T: Clone + Eq + Hash> Ids<T> {
    pub(crate) fn find(&self, value: &T) -> Option<u32> {
        self.numbers.borrow().get(value).copied()
    }

    pub(crate) fn number(&self, value: T) -> u32 {
        *self.numbers.borrow_mut().entry(value).or_insert_with_key(|value| {
            let mut values = self.values.borrow_mut();
            values.push(value.clone());
            values.len() as u32 - 1
        })
    }

    pub(crate) fn value(&self, number: u32) -> T {
        self.values.borrow()[number as usize].clone()
    }
}

/// A function's results. An entry without a value is being computed.
pub(crate) struct Memo<K, V>(RefCell<FxHashMap<K, Option<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(RefCell::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    /// For a function that cannot need its own result.
    pub(crate) fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        if let Some(known) = self.peek(&key) {
            return known;
        }
        let value = compute();
        self.0.borrow_mut().insert(key, Some(value.clone()));
        value
    }

    /// For a function that needs its own result when the program is wrong, as in `type A = Vec<A>`.
    pub(crate) fn get_acyclic(&self, key: K, on_cycle: impl FnOnce() -> V, compute: impl FnOnce() -> V) -> V {
        let known = self.0.borrow().get(&key).cloned();
        if let Some(known) = known {
            return known.unwrap_or_else(on_cycle);
        }
        self.0.borrow_mut().insert(key.clone(), None);
        let _pending = Pending { memo: self, key: key.clone() };
        self.get(key, compute)
    }

    pub(crate) fn peek(&self, key: &K) -> Option<V> {
        self.0.borrow().get(key).cloned().flatten()
    }

    pub(crate) fn take(&self, key: &K) -> Option<V> {
        self.0.borrow_mut().remove(key).flatten()
    }

    fn only(mut self, is_kept: impl Fn(&K) -> bool) -> Self {
        self.0.get_mut().retain(|key, _| is_kept(key));
        self
    }

    pub(crate) fn clear(&self) {
        self.0.borrow_mut().clear();
    }
}

/// Removes the mark of a computation that unwound, which would otherwise look like a cycle.
struct Pending<'m, K: Eq + Hash, V> {
    memo: &'m Memo<K, V>,
    key: K,
}

impl<K: Eq + Hash, V> Drop for Pending<'_, K, V> {
    fn drop(&mut self) {
        let mut entries = self.memo.0.borrow_mut();
        if matches!(entries.get(&self.key), Some(None)) {
            entries.remove(&self.key);
        }
    }
}
