//! What all inference contexts share: the program, the rules, and what is already worked out.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::solve::GoalCache;
use crate::{
    Args, DefId, ItemKind, Kind, Lang, MemberKind, ParamKind, Predicate, Program, Region, Rules, Site, Symbol, Ty,
    Workload,
};

#[derive(Clone, Copy)]
pub struct Context<'p> {
    pub program: &'p dyn Program,
    pub hidden: &'p dyn HiddenTypes,
    /// Must have been filled under the same `rules`.
    pub cache: &'p Cache,
    pub rules: Rules,
}

/// What only checking a body can tell. It is read under [`crate::Reveal::All`] and when auto traits are followed.
pub trait HiddenTypes {
    /// The final hidden type, in terms of the opaque's parameters.
    fn type_of(&self, opaque: DefId) -> Ty;

    /// The types that a coroutine holds across its awaits, in terms of its owner's parameters.
    fn held_across_await(&self, coroutine: Site) -> Args;
}

/// Valid for as long as no signature or impl changes.
#[derive(Default)]
pub struct Cache {
    pub(crate) goals: RefCell<GoalCache>,
    pub(crate) bounds: RefCell<FxHashMap<Kind, Arc<[Predicate]>>>,
    lang_items: OnceCell<FxHashMap<DefId, Lang>>,
}

impl Cache {
    /// A cache that remembers no goal, against which to test the real one.
    pub fn forgetful() -> Cache {
        Cache { goals: RefCell::new(GoalCache::disabled()), ..Cache::default() }
    }

    pub fn workload(&self) -> Workload {
        self.goals.borrow().workload
    }

    /// Forgets the answers that read [`HiddenTypes`].
    pub fn forget_bodies(&mut self) {
        self.goals.get_mut().forget_bodies();
    }
}

pub(crate) fn memoized<K: Hash + Eq, V: Clone>(map: &RefCell<FxHashMap<K, V>>, key: K, make: impl FnOnce() -> V) -> V {
    if let Some(known) = map.borrow().get(&key) {
        return known.clone();
    }
    let (value, limit) = crate::limits::observed(make);
    if limit.is_none() {
        map.borrow_mut().insert(key, value.clone());
    }
    value
}

impl Context<'_> {
    pub fn lang_of(self, def: DefId) -> Option<Lang> {
        let all = || Lang::ALL.iter().filter_map(|&item| Some((self.program.lang_item(item)?, item))).collect();
        self.cache.lang_items.get_or_init(all).get(&def).copied()
    }

    pub fn is_lang_adt(self, ty: Ty, item: Lang) -> bool {
        matches!(ty.kind(), Kind::Adt(def) if self.lang_of(def) == Some(item))
    }

    pub fn associated_type(self, trait_item: Lang, name: &str) -> Option<DefId> {
        let members = self.program.members(self.program.lang_item(trait_item)?);
        let name = Symbol::new(name);
        members.iter().find(|member| member.kind == MemberKind::Type && member.name == name).map(|member| member.def)
    }

    /// The trait of an associated type, or of an `impl Trait` in a trait method.
    pub fn trait_of(self, mut member: DefId) -> DefId {
        while let (item, Some(parent)) = (self.program.item(member), self.program.item(member).parent) {
            if item.kind == ItemKind::Trait {
                break;
            }
            member = parent;
        }
        member
    }

    /// The fn pointer type of a function item, with its late-bound lifetimes bound.
    pub fn fn_item_signature(self, def: DefId, args: Args) -> Ty {
        let generics = self.program.generics(def);
        let late = generics.params.iter().filter(|param| param.kind == ParamKind::LateLifetime);
        let bound = (0..).zip(late).map(|(index, param)| Region::Bound { depth: 0, index, name: param.name }.into());
        let args: Vec<Ty> = args.into_iter().chain(bound).collect();
        let signature = self.program.signature(def);
        Ty::fn_ptr(signature.header, signature.inputs.subst(&args), signature.output.subst(&args))
    }
}
