use crate::shorthand::common::*;
use crate::slice::{Iter, IterMut};

impl<T, const N: usize> [T; N] {
    pub fn as_mut_slice(&mut self) -> &mut [T];
    pub fn as_slice(&self) -> &[T];
    pub fn each_ref(&self) -> [&T; N];
    pub fn map<F: FnMut(T) -> U, U>(self, f: F) -> [U; N];
}

pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(make: F) -> [T; N];

#[derive(Clone, Debug)]
pub struct IntoIter<T, const N: usize>([T; N]);

#[derive(Clone, Copy, Debug)]
pub struct TryFromSliceError(());

iterators! { [T, const N: usize] IntoIter<T, N> => T: Drop, Exact, Fused, Reversible; }

into_iterators! {
    [T, const N: usize] [T; N] => T, IntoIter<T, N>;
    ['a, T, const N: usize] &'a [T; N] => &'a T, Iter<'a, T>;
    ['a, T, const N: usize] &'a mut [T; N] => &'a mut T, IterMut<'a, T>;
}

impl<T, I, const N: usize> Index<I> for [T; N] where [T]: Index<I> {
    type Output = <[T] as Index<I>>::Output;
}

impl<T, I, const N: usize> IndexMut<I> for [T; N] where [T]: IndexMut<I> {}

impl<T: Copy, const N: usize> TryFrom<&[T]> for [T; N] {
    type Error = TryFromSliceError;
}

impls! {
    if [T] [T, const N: usize] [T; N]: Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialOrd;
    [T, const N: usize] [T; N]: AsMut<[T]>, AsRef<[T]>, Borrow<[T]>;
    [T: PartialEq<U>, U, const N: usize] [T; N]: PartialEq<[U; N]>, PartialEq<[U]>, PartialEq<&[U]>;
    [T: PartialEq<U>, U, const N: usize] [T]: PartialEq<[U; N]>;
    [T: PartialEq<U>, U, const N: usize] &[T]: PartialEq<[U; N]>;
    [] TryFromSliceError: Display, Error;
}
