pub use binary_heap::BinaryHeap;
pub use btree_map::BTreeMap;
pub use btree_set::BTreeSet;
pub use vec_deque::VecDeque;

/// What ordered and hashed maps share. `$key` is the bounds of a key, `$order` the traits of their iterators.
#[doc(hidden)]
pub macro map($name:ident $(<$hasher:ident>)?, [$($key:tt)*], $($order:path),*) {
    impl<K, V $(, $hasher)?> $name<K, V $(, $hasher)?> {
        pub fn clear(&mut self);
        pub fn contains_key<Q: $($key)* + ?Sized>(&self, key: &Q) -> bool where K: Borrow<Q>;
        pub fn entry(&mut self, key: K) -> Entry<'_, K, V> where K: $($key)*;
        pub fn get<Q: $($key)* + ?Sized>(&self, key: &Q) -> Option<&V> where K: Borrow<Q>;
        pub fn get_mut<Q: $($key)* + ?Sized>(&mut self, key: &Q) -> Option<&mut V> where K: Borrow<Q>;
        pub fn insert(&mut self, key: K, value: V) -> Option<V> where K: $($key)*;
        pub fn into_keys(self) -> IntoKeys<K, V>;
        pub fn into_values(self) -> IntoValues<K, V>;
        pub fn is_empty(&self) -> bool;
        pub fn iter(&self) -> Iter<'_, K, V>;
        pub fn iter_mut(&mut self) -> IterMut<'_, K, V>;
        pub fn keys(&self) -> Keys<'_, K, V>;
        pub fn len(&self) -> usize;
        pub fn remove<Q: $($key)* + ?Sized>(&mut self, key: &Q) -> Option<V> where K: Borrow<Q>;
        pub fn retain<F: FnMut(&K, &mut V) -> bool>(&mut self, keep: F);
        pub fn values(&self) -> Values<'_, K, V>;
        pub fn values_mut(&mut self) -> ValuesMut<'_, K, V>;
    }

    pub enum Entry<'a, K: 'a, V: 'a> { Occupied(OccupiedEntry<'a, K, V>), Vacant(VacantEntry<'a, K, V>) }
    pub struct OccupiedEntry<'a, K: 'a, V: 'a>(&'a mut (K, V));
    pub struct VacantEntry<'a, K: 'a, V: 'a>(&'a mut (K, V), K);

    impl<'a, K, V> Entry<'a, K, V> {
        pub fn and_modify<F: FnOnce(&mut V)>(self, change: F) -> Self;
        pub fn or_default(self) -> &'a mut V where V: Default;
        pub fn or_insert(self, value: V) -> &'a mut V;
        pub fn or_insert_with<F: FnOnce() -> V>(self, make: F) -> &'a mut V;
    }

    #[derive(Debug)] pub struct Iter<'a, K: 'a, V: 'a>(&'a (K, V));
    #[derive(Debug)] pub struct Keys<'a, K: 'a, V: 'a>(&'a (K, V));
    #[derive(Debug)] pub struct Values<'a, K: 'a, V: 'a>(&'a (K, V));
    #[derive(Debug)] pub struct IterMut<'a, K: 'a, V: 'a>(&'a mut (K, V));
    #[derive(Debug)] pub struct ValuesMut<'a, K: 'a, V: 'a>(&'a mut (K, V));
    #[derive(Debug)] pub struct IntoIter<K, V>($name<K, V>);
    #[derive(Debug)] pub struct IntoKeys<K, V>($name<K, V>);
    #[derive(Debug)] pub struct IntoValues<K, V>($name<K, V>);

    iterators! {
        ['a, K, V] Iter<'a, K, V> => (&'a K, &'a V): Clone, $($order),*;
        ['a, K, V] Keys<'a, K, V> => &'a K: Clone, $($order),*;
        ['a, K, V] Values<'a, K, V> => &'a V: Clone, $($order),*;
        ['a, K, V] IterMut<'a, K, V> => (&'a K, &'a mut V): $($order),*;
        ['a, K, V] ValuesMut<'a, K, V> => &'a mut V: $($order),*;
        [K, V] IntoIter<K, V> => (K, V): $($order),*;
        [K, V] IntoKeys<K, V> => K: $($order),*;
        [K, V] IntoValues<K, V> => V: $($order),*;
    }

    into_iterators! {
        [K, V $(, $hasher)?] $name<K, V $(, $hasher)?> => (K, V), IntoIter<K, V>;
        ['a, K, V $(, $hasher)?] &'a $name<K, V $(, $hasher)?> => (&'a K, &'a V), Iter<'a, K, V>;
        ['a, K, V $(, $hasher)?] &'a mut $name<K, V $(, $hasher)?> => (&'a K, &'a mut V), IterMut<'a, K, V>;
    }

    impl<K: Borrow<Q>, Q: $($key)* + ?Sized, V $(, $hasher)?> Index<&Q> for $name<K, V $(, $hasher)?> {
        type Output = V;
    }

    impls! {
        if [K, V] [K, V $(, $hasher)?] $name<K, V $(, $hasher)?>: Clone, Debug, Eq, PartialEq;
        [K, V $(, $hasher)?] $name<K, V $(, $hasher)?>: Default, Drop;
        [K: $($key)*, V $(, $hasher)?] $name<K, V $(, $hasher)?>: Extend<(K, V)>, FromIterator<(K, V)>;
        [K: $($key)*, V, const N: usize] $name<K, V>: From<[(K, V); N]>;
    }
}

/// What every collection of single items has. `$key` is the bounds of an item.
#[doc(hidden)]
pub macro items($name:ident $(<$hasher:ident>)?, [$($key:tt)*], $($order:path),*) {
    impl<T $(, $hasher)?> $name<T $(, $hasher)?> {
        pub fn clear(&mut self);
        pub fn is_empty(&self) -> bool;
        pub fn iter(&self) -> Iter<'_, T>;
        pub fn len(&self) -> usize;
        pub fn retain<F: FnMut(&T) -> bool>(&mut self, keep: F);
    }

    #[derive(Debug)] pub struct Iter<'a, T: 'a>(&'a T);
    #[derive(Debug)] pub struct IntoIter<T>($name<T>);

    iterators! {
        ['a, T] Iter<'a, T> => &'a T: Clone, $($order),*;
        [T] IntoIter<T> => T: $($order),*;
    }

    into_iterators! {
        [T $(, $hasher)?] $name<T $(, $hasher)?> => T, IntoIter<T>;
        ['a, T $(, $hasher)?] &'a $name<T $(, $hasher)?> => &'a T, Iter<'a, T>;
    }

    impls! {
        if [T] [T $(, $hasher)?] $name<T $(, $hasher)?>: Clone, Debug, Eq, PartialEq;
        [T $(, $hasher)?] $name<T $(, $hasher)?>: Default, Drop;
        [T: $($key)* $(, $hasher)?] $name<T $(, $hasher)?>: Extend<T>, FromIterator<T>;
        [T: $($key)*, const N: usize] $name<T>: From<[T; N]>;
    }
}

pub mod btree_map {
    use core::shorthand::common::*;

    pub struct BTreeMap<K, V>(PhantomData<crate::boxed::Box<(K, V)>>);

    impl<K, V> BTreeMap<K, V> {
        pub fn new() -> Self;
        pub fn first_key_value(&self) -> Option<(&K, &V)> where K: Ord;
        pub fn last_key_value(&self) -> Option<(&K, &V)> where K: Ord;
    }

    super::map! { BTreeMap, [Ord], Exact, Fused, Reversible }
}

pub mod btree_set {
    use core::shorthand::common::*;

    pub struct BTreeSet<T>(super::BTreeMap<T, ()>);

    impl<T> BTreeSet<T> {
        pub fn new() -> Self;
        pub fn contains<Q: Ord + ?Sized>(&self, item: &Q) -> bool where T: Borrow<Q>;
        pub fn first(&self) -> Option<&T> where T: Ord;
        pub fn insert(&mut self, item: T) -> bool where T: Ord;
        pub fn last(&self) -> Option<&T> where T: Ord;
        pub fn remove<Q: Ord + ?Sized>(&mut self, item: &Q) -> bool where T: Borrow<Q>;
    }

    super::items! { BTreeSet, [Ord], Exact, Fused, Reversible }
}

pub mod binary_heap {
    use core::shorthand::common::*;

    pub struct BinaryHeap<T>(PhantomData<T>);

    impl<T> BinaryHeap<T> {
        pub fn new() -> Self;
        pub fn peek(&self) -> Option<&T>;
        pub fn pop(&mut self) -> Option<T> where T: Ord;
        pub fn push(&mut self, item: T) where T: Ord;
    }

    super::items! { BinaryHeap, [Ord], Exact, Fused, Reversible }
}

pub mod vec_deque {
    use core::shorthand::common::*;

    pub struct VecDeque<T>(PhantomData<T>);

    impl<T> VecDeque<T> {
        pub fn new() -> Self;
        pub fn with_capacity(capacity: usize) -> Self;
        pub fn back(&self) -> Option<&T>;
        pub fn front(&self) -> Option<&T>;
        pub fn get(&self, index: usize) -> Option<&T>;
        pub fn pop_back(&mut self) -> Option<T>;
        pub fn pop_front(&mut self) -> Option<T>;
        pub fn push_back(&mut self, item: T);
        pub fn push_front(&mut self, item: T);
    }

    impl<T> Index<usize> for VecDeque<T> { type Output = T; }
    impl<T> From<crate::vec::Vec<T>> for VecDeque<T> {}

    super::items! { VecDeque, [Sized], Exact, Fused, Reversible }
}
