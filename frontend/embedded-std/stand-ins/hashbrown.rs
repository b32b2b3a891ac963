//! Stands in for the private fields of std's `HashMap` and `HashSet`: types with the same auto traits and variances.
#![no_std]

pub struct TryReserveError;

/// Each type owns, or borrows from, what its fields say.
macro_rules! holders {
    ($($name:ident<$($lifetime:lifetime,)? $($param:ident),*>($($held:ty),*);)*) => {
        $(pub struct $name<$($lifetime,)? $($param,)* A = ()>($(core::marker::PhantomData<$held>,)* A);)*
    };
}

pub mod hash_map {
    holders! {
        HashMap<K, V, S>(K, V, S);
        Iter<'a, K, V>(&'a K, &'a V);
        IntoIter<K, V>(K, V);
        ExtractIf<'a, K, V, F>(&'a mut (K, V), F);
        RustcEntry<'a, K, V>(&'a mut (K, V), K);
        RustcOccupiedEntry<'a, K, V>(&'a mut (K, V));
        RustcVacantEntry<'a, K, V>(&'a mut (K, V), K);
        Drain<'a, K, V>(&'a (), K, V);
        IterMut<'a, K, V>(&'a (), K, &'a mut V);
    }
}

pub mod hash_set {
    holders! {
        HashSet<T, S>(T, S);
        Iter<'a, T>(&'a T);
        IntoIter<T>(T);
        Drain<'a, T>(&'a (), T);
        ExtractIf<'a, T, F>(&'a mut T, F);
        Entry<'a, T, S>(&'a mut (T, S), T);
        OccupiedEntry<'a, T, S>(&'a mut (T, S));
        VacantEntry<'a, T, S>(&'a mut (T, S), T);
    }
}
