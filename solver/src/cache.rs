//! The answers that all threads share under one set of rules. Each is kept with the [facts](crate::facts) that it rests
//! on, so any may be dropped at any time.

use std::hash::Hash;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::facts::Facts;
use crate::solve::Entry;
use crate::{Context, DefId, Kind, Lang, Predicate, Query};

/// Past this many bytes in a table, it starts afresh.
const MOST_BYTES: usize = 8 << 20;

/// Valid for as long as nothing changes that [cannot be edited](crate::Program::can_be_edited).
#[derive(Default)]
pub struct Cache {
    pub(crate) goals: Table<Query, Entry>,
    pub(crate) bounds: Table<Kind, Arc<[Predicate]>>,
    pub(crate) lang_items: OnceLock<FxHashMap<DefId, Lang>>,
    computed_goals: AtomicUsize,
    scoped_goals: AtomicUsize,
}

/// How many goals were worked out, rather than found in the cache.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workload {
    pub goals: usize,
    /// Those filed with the anchor and the hidden types in their key, which no other defining scope can reuse.
    pub scoped_goals: usize,
}

impl Cache {
    /// From now on it remembers no goal. Tests compare that with the real cache.
    pub fn disable(&self) {
        self.goals.is_disabled.store(true, Ordering::Relaxed);
    }

    pub fn clear(&self) {
        self.goals.clear();
        self.bounds.clear();
    }

    pub fn workload(&self) -> Workload {
        let [goals, scoped_goals] = [&self.computed_goals, &self.scoped_goals].map(|it| it.load(Ordering::Relaxed));
        Workload { goals, scoped_goals }
    }

    pub(crate) fn count_goal(&self, is_scoped: bool) {
        self.computed_goals.fetch_add(1, Ordering::Relaxed);
        self.scoped_goals.fetch_add(is_scoped.into(), Ordering::Relaxed);
    }
}

pub(crate) struct Table<K, V> {
    answers: DashMap<K, (V, Facts), FxBuildHasher>,
    bytes: AtomicUsize,
    is_disabled: AtomicBool,
}

impl<K: Hash + Eq, V> Default for Table<K, V> {
    fn default() -> Self {
        Table { answers: DashMap::default(), bytes: AtomicUsize::new(0), is_disabled: AtomicBool::new(false) }
    }
}

impl<K: Hash + Eq, V: Clone> Table<K, V> {
    pub(crate) fn get(&self, cx: Context<'_>, key: &K) -> Option<V> {
        // Reading a fact may solve other goals, so the lock is given up first.
        let (answer, facts) = self.answers.get(key).map(|known| known.clone())?;
        cx.read_again(&facts).then_some(answer)
    }

    pub(crate) fn insert(&self, key: K, answer: V, facts: Facts) {
        let bytes = size_of::<(K, V, Facts)>() + facts.len() * size_of::<usize>();
        if self.bytes.fetch_add(bytes, Ordering::Relaxed) > MOST_BYTES {
            self.clear();
        }
        if !self.is_disabled.load(Ordering::Relaxed) {
            self.answers.insert(key, (answer, facts));
        }
    }

    fn clear(&self) {
        self.bytes.store(0, Ordering::Relaxed);
        self.answers.clear();
        self.answers.shrink_to_fit();
    }
}
