//! Macros that keep the three embedded crates short.

/// `impls! { [T] Type<T>: A, B; }` gives empty impls. After `if`, each parameter named must have the same trait.
pub macro impls {
    () => {},
    ($generics:tt $ty:ty: $($bound:path),+ $(,)?; $($rest:tt)*) => {
        $($crate::shorthand::one_impl! { $generics $ty: $bound, [] })+
        $crate::shorthand::impls! { $($rest)* }
    },
    (if $params:tt $generics:tt $ty:ty: $($bound:path),+ $(,)?; $($rest:tt)*) => {
        $($crate::shorthand::one_impl! { $generics $ty: $bound, $params })+
        $crate::shorthand::impls! { $($rest)* }
    },
}

pub macro one_impl([$($generics:tt)*] $ty:ty: $bound:path, [$($param:ident),*]) {
    impl<$($generics)*> $bound for $ty where $($param: $bound,)* {}
}

/// `iterators! { [T] Type<T> => Item: Marker; }` implements `Iterator` and the traits after the colon.
pub macro iterators($($generics:tt $ty:ty => $item:ty $(: $($bound:path),+)?;)*) {
    $(
        $crate::shorthand::one_iterator! { $generics $ty => $item }
        $($($crate::shorthand::one_impl! { $generics $ty: $bound, [] })+)?
    )*
}

pub macro one_iterator([$($generics:tt)*] $ty:ty => $item:ty) {
    impl<$($generics)*> $crate::iter::Iterator for $ty {
        type Item = $item;
    }
}

/// `into_iterators! { [T] Type<T> => Item, Iterator; }`
pub macro into_iterators($([$($generics:tt)*] $ty:ty => $item:ty, $iterator:ty;)*) {
    $(impl<$($generics)*> $crate::iter::IntoIterator for $ty {
        type Item = $item;
        type IntoIter = $iterator;
    })*
}

/// `derefs! { [T] Type<T> => Target; }`
pub macro derefs($([$($generics:tt)*] $ty:ty => $target:ty;)*) {
    $(impl<$($generics)*> $crate::ops::Deref for $ty {
        type Target = $target;
    })*
}

/// Calls a macro with the types of a kind.
pub macro for_unsigned($each:ident) { $each! { u8 u16 u32 u64 u128 usize } }
pub macro for_signed($each:ident) { $each! { i8 i16 i32 i64 i128 isize } }
pub macro for_integers($each:ident) { $each! { u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize } }
pub macro for_floats($each:ident) { $each! { f32 f64 } }

/// The traits that most impls name, for a glob import.
pub mod common {
    pub use super::{derefs, impls, into_iterators, iterators};
    pub use crate::borrow::{Borrow, BorrowMut};
    pub use crate::cmp::Ordering;
    pub use crate::error::Error;
    pub use crate::fmt::{Debug, Display};
    pub use crate::hash::Hash;
    pub use crate::iter::{DoubleEndedIterator as Reversible, ExactSizeIterator as Exact, FusedIterator as Fused};
    pub use crate::marker::{PhantomData, Unsize};
    pub use crate::ops::{CoerceUnsized, Deref, DerefMut, Index, IndexMut, RangeBounds};
    pub use crate::prelude::rust_2024::*;
}
