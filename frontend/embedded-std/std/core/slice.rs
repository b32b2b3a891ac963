use crate::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use crate::shorthand::common::*;

impl<T> [T] {
    pub fn as_mut_ptr(&mut self) -> *mut T;
    pub fn as_ptr(&self) -> *const T;
    pub fn binary_search(&self, wanted: &T) -> Result<usize, usize> where T: Ord;
    pub fn chunks(&self, size: usize) -> Chunks<'_, T>;
    pub fn chunks_exact(&self, size: usize) -> ChunksExact<'_, T>;
    pub fn chunks_mut(&mut self, size: usize) -> ChunksMut<'_, T>;
    pub fn contains(&self, wanted: &T) -> bool where T: PartialEq;
    pub fn copy_from_slice(&mut self, source: &[T]) where T: Copy;
    pub fn ends_with(&self, suffix: &[T]) -> bool where T: PartialEq;
    pub fn fill(&mut self, value: T) where T: Clone;
    pub fn first(&self) -> Option<&T>;
    pub fn first_chunk<const N: usize>(&self) -> Option<&[T; N]>;
    pub fn first_mut(&mut self) -> Option<&mut T>;
    pub fn get<I: SliceIndex<Self>>(&self, index: I) -> Option<&I::Output>;
    pub fn get_mut<I: SliceIndex<Self>>(&mut self, index: I) -> Option<&mut I::Output>;
    pub fn is_empty(&self) -> bool;
    pub fn iter(&self) -> Iter<'_, T>;
    pub fn iter_mut(&mut self) -> IterMut<'_, T>;
    pub fn last(&self) -> Option<&T>;
    pub fn last_mut(&mut self) -> Option<&mut T>;
    pub fn len(&self) -> usize;
    pub fn reverse(&mut self);
    pub fn rotate_left(&mut self, by: usize);
    pub fn rotate_right(&mut self, by: usize);
    pub fn sort_unstable(&mut self) where T: Ord;
    pub fn sort_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, key: F);
    pub fn split<F: FnMut(&T) -> bool>(&self, is_separator: F) -> Split<'_, T, F>;
    pub fn split_at(&self, middle: usize) -> (&[T], &[T]);
    pub fn split_at_mut(&mut self, middle: usize) -> (&mut [T], &mut [T]);
    pub fn split_first(&self) -> Option<(&T, &[T])>;
    pub fn split_last(&self) -> Option<(&T, &[T])>;
    pub fn starts_with(&self, prefix: &[T]) -> bool where T: PartialEq;
    pub fn swap(&mut self, a: usize, b: usize);
    pub fn windows(&self, size: usize) -> Windows<'_, T>;
}

pub fn from_ref<T>(item: &T) -> &[T];

pub trait SliceIndex<T: ?Sized> {
    type Output: ?Sized;
}

impl<T> SliceIndex<[T]> for usize {
    type Output = T;
}

macro_rules! ranges {
    ($($range:ty),*) => {$(
        impl<T> SliceIndex<[T]> for $range { type Output = [T]; }
        impl SliceIndex<str> for $range { type Output = str; }
    )*};
}

ranges! { Range<usize>, RangeFrom<usize>, RangeFull, RangeInclusive<usize>, RangeTo<usize>, RangeToInclusive<usize> }

impl<T, I: SliceIndex<[T]>> Index<I> for [T] {
    type Output = I::Output;
}

macro_rules! views {
    ($($name:ident)*) => { $(#[derive(Debug)] pub struct $name<'a, T: 'a>(&'a [T]);)* };
}

views! { Chunks ChunksExact Iter Windows }

#[derive(Debug)]
pub struct IterMut<'a, T: 'a>(&'a mut [T]);

#[derive(Debug)]
pub struct ChunksMut<'a, T: 'a>(&'a mut [T]);

pub struct Split<'a, T: 'a, P: FnMut(&T) -> bool>(&'a [T], P);

impl<'a, T> Iter<'a, T> {
    pub fn as_slice(&self) -> &'a [T];
}

iterators! {
    ['a, T] Iter<'a, T> => &'a T: Clone, Default, Exact, Fused, Reversible;
    ['a, T] IterMut<'a, T> => &'a mut T: Exact, Fused, Reversible;
    ['a, T] Chunks<'a, T> => &'a [T]: Clone, Exact, Fused, Reversible;
    ['a, T] ChunksExact<'a, T> => &'a [T]: Clone, Exact, Fused, Reversible;
    ['a, T] ChunksMut<'a, T> => &'a mut [T]: Exact, Fused, Reversible;
    ['a, T] Windows<'a, T> => &'a [T]: Clone, Exact, Fused, Reversible;
    ['a, T, P: FnMut(&T) -> bool] Split<'a, T, P> => &'a [T]: Fused, Reversible;
}

into_iterators! {
    ['a, T] &'a [T] => &'a T, Iter<'a, T>;
    ['a, T] &'a mut [T] => &'a mut T, IterMut<'a, T>;
}

impls! {
    if [T] [T] [T]: Debug, Eq, Hash, Ord, PartialOrd;
    [T: PartialEq<U>, U] [T]: PartialEq<[U]>;
    [T, I: SliceIndex<[T]>] [T]: IndexMut<I>;
    [T] [T]: AsMut<[T]>, AsRef<[T]>;
    [T] &[T]: Default;
}
