use core::shorthand::common::*;
use core::slice::{Iter, IterMut, SliceIndex};

use crate::boxed::Box;
use crate::string::String;

pub struct Vec<T>(PhantomData<T>, usize);

impl<T> Vec<T> {
    pub fn new() -> Self;
    pub fn with_capacity(capacity: usize) -> Self;
    pub fn append(&mut self, other: &mut Self);
    pub fn as_mut_slice(&mut self) -> &mut [T];
    pub fn as_slice(&self) -> &[T];
    pub fn capacity(&self) -> usize;
    pub fn clear(&mut self);
    pub fn dedup(&mut self) where T: PartialEq;
    pub fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> Drain<'_, T>;
    pub fn extend_from_slice(&mut self, items: &[T]) where T: Clone;
    pub fn insert(&mut self, at: usize, item: T);
    pub fn into_boxed_slice(self) -> Box<[T]>;
    pub fn is_empty(&self) -> bool;
    pub fn leak<'a>(self) -> &'a mut [T];
    pub fn len(&self) -> usize;
    pub fn pop(&mut self) -> Option<T>;
    pub fn push(&mut self, item: T);
    pub fn remove(&mut self, at: usize) -> T;
    pub fn reserve(&mut self, more: usize);
    pub fn resize(&mut self, length: usize, item: T) where T: Clone;
    pub fn retain<F: FnMut(&T) -> bool>(&mut self, keep: F);
    pub fn split_off(&mut self, at: usize) -> Self;
    pub fn swap_remove(&mut self, at: usize) -> T;
    pub fn truncate(&mut self, length: usize);
}

#[doc(hidden)]
pub fn listed<T, const N: usize>(items: [T; N]) -> Vec<T>;

#[doc(hidden)]
pub fn repeated<T: Clone>(item: T, count: usize) -> Vec<T>;

#[derive(Clone, Debug)]
pub struct IntoIter<T>(Vec<T>);

#[derive(Debug)]
pub struct Drain<'a, T: 'a>(&'a (), Box<T>);

derefs! { [T] Vec<T> => [T]; }

iterators! {
    [T] IntoIter<T> => T: Default, Exact, Fused, Reversible;
    [T] Drain<'_, T> => T: Exact, Fused, Reversible;
}

into_iterators! {
    [T] Vec<T> => T, IntoIter<T>;
    ['a, T] &'a Vec<T> => &'a T, Iter<'a, T>;
    ['a, T] &'a mut Vec<T> => &'a mut T, IterMut<'a, T>;
}

impl<T, I: SliceIndex<[T]>> Index<I> for Vec<T> {
    type Output = I::Output;
}

impls! {
    if [T] [T] Vec<T>: Clone, Debug, Eq, Hash, Ord, PartialOrd;
    [T] Vec<T>: AsMut<[T]>, AsRef<[T]>, AsRef<Vec<T>>, Borrow<[T]>, Default, DerefMut, Drop;
    [T] Vec<T>: Extend<T>, From<Box<[T]>>, FromIterator<T>;
    ['a, T: Copy + 'a] Vec<T>: Extend<&'a T>;
    [T: Clone] Vec<T>: From<&[T]>;
    [T, const N: usize] Vec<T>: From<[T; N]>;
    [] Vec<u8>: From<&str>, From<String>;
    [T, I: SliceIndex<[T]>] Vec<T>: IndexMut<I>;
    [T: PartialEq<U>, U] Vec<T>: PartialEq<Vec<U>>, PartialEq<[U]>, PartialEq<&[U]>;
    [T: PartialEq<U>, U, const N: usize] Vec<T>: PartialEq<[U; N]>, PartialEq<&[U; N]>;
    [T: PartialEq<U>, U] &[T]: PartialEq<Vec<U>>;
}
