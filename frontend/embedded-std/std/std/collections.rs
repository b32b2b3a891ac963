pub use alloc_crate::collections::{
    BTreeMap, BTreeSet, BinaryHeap, VecDeque, binary_heap, btree_map, btree_set, vec_deque,
};
pub use hash_map::HashMap;
pub use hash_set::HashSet;

pub mod hash_map {
    use core::shorthand::common::*;

    pub use crate::hash::{DefaultHasher, RandomState};

    pub struct HashMap<K, V, S = RandomState>(PhantomData<(K, V)>, S);

    impl<K, V> HashMap<K, V, RandomState> {
        pub fn new() -> Self;
        pub fn with_capacity(capacity: usize) -> Self;
    }

    alloc_crate::collections::map! { HashMap<S>, [Eq + Hash], Exact, Fused }
}

pub mod hash_set {
    use core::shorthand::common::*;

    use crate::hash::RandomState;

    pub struct HashSet<T, S = RandomState>(PhantomData<T>, S);

    impl<T> HashSet<T, RandomState> {
        pub fn new() -> Self;
        pub fn with_capacity(capacity: usize) -> Self;
    }

    impl<T: Eq + Hash, S> HashSet<T, S> {
        pub fn contains<Q: Eq + Hash + ?Sized>(&self, item: &Q) -> bool where T: Borrow<Q>;
        pub fn insert(&mut self, item: T) -> bool;
        pub fn remove<Q: Eq + Hash + ?Sized>(&mut self, item: &Q) -> bool where T: Borrow<Q>;
    }

    alloc_crate::collections::items! { HashSet<S>, [Eq + Hash], Exact, Fused }
}
