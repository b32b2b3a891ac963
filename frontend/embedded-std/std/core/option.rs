use crate::convert::Infallible;
use crate::iter::{Product, Sum};
use crate::ops::{FromResidual, Try};
use crate::shorthand::common::*;

#[lang = "Option"]
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Option<T> {
    #[lang = "None"]
    None,
    #[lang = "Some"]
    Some(T),
}

impl<T> Option<T> {
    pub fn and<U>(self, other: Option<U>) -> Option<U>;
    pub fn and_then<U, F: FnOnce(T) -> Option<U>>(self, f: F) -> Option<U>;
    pub fn as_deref(&self) -> Option<&T::Target> where T: Deref;
    pub fn as_deref_mut(&mut self) -> Option<&mut T::Target> where T: DerefMut;
    pub fn as_mut(&mut self) -> Option<&mut T>;
    pub fn as_ref(&self) -> Option<&T>;
    pub fn expect(self, message: &str) -> T;
    pub fn filter<P: FnOnce(&T) -> bool>(self, predicate: P) -> Self;
    pub fn get_or_insert(&mut self, value: T) -> &mut T;
    pub fn get_or_insert_with<F: FnOnce() -> T>(&mut self, f: F) -> &mut T;
    pub fn insert(&mut self, value: T) -> &mut T;
    pub fn inspect<F: FnOnce(&T)>(self, f: F) -> Self;
    pub fn is_none(&self) -> bool;
    pub fn is_none_or(self, f: impl FnOnce(T) -> bool) -> bool;
    pub fn is_some(&self) -> bool;
    pub fn is_some_and(self, f: impl FnOnce(T) -> bool) -> bool;
    pub fn iter(&self) -> Iter<'_, T>;
    pub fn iter_mut(&mut self) -> IterMut<'_, T>;
    pub fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Option<U>;
    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U;
    pub fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U;
    pub fn ok_or<E>(self, error: E) -> Result<T, E>;
    pub fn ok_or_else<E, F: FnOnce() -> E>(self, error: F) -> Result<T, E>;
    pub fn or(self, other: Option<T>) -> Option<T>;
    pub fn or_else<F: FnOnce() -> Option<T>>(self, f: F) -> Option<T>;
    pub fn replace(&mut self, value: T) -> Option<T>;
    pub fn take(&mut self) -> Option<T>;
    pub fn unwrap(self) -> T;
    pub fn unwrap_or(self, default: T) -> T;
    pub fn unwrap_or_default(self) -> T where T: Default;
    pub fn unwrap_or_else<F: FnOnce() -> T>(self, f: F) -> T;
    pub fn xor(self, other: Option<T>) -> Option<T>;
    pub fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
}

impl<T> Option<&T> {
    pub fn cloned(self) -> Option<T> where T: Clone;
    pub fn copied(self) -> Option<T> where T: Copy;
}

impl<T> Option<&mut T> {
    pub fn cloned(self) -> Option<T> where T: Clone;
    pub fn copied(self) -> Option<T> where T: Copy;
}

impl<T> Option<Option<T>> {
    pub fn flatten(self) -> Option<T>;
}

impl<T, E> Option<Result<T, E>> {
    pub fn transpose(self) -> Result<Option<T>, E>;
}

impl<T> Try for Option<T> {
    type Output = T;
    type Residual = Option<Infallible>;
}

#[derive(Debug)]
pub struct Iter<'a, T: 'a>(&'a T);

#[derive(Debug)]
pub struct IterMut<'a, T: 'a>(&'a mut T);

#[derive(Clone, Debug)]
pub struct IntoIter<T>(T);

iterators! {
    ['a, T] Iter<'a, T> => &'a T: Clone, Exact, Fused, Reversible;
    ['a, T] IterMut<'a, T> => &'a mut T: Exact, Fused, Reversible;
    [T] IntoIter<T> => T: Exact, Fused, Reversible;
}

into_iterators! {
    [T] Option<T> => T, IntoIter<T>;
    ['a, T] &'a Option<T> => &'a T, Iter<'a, T>;
    ['a, T] &'a mut Option<T> => &'a mut T, IterMut<'a, T>;
}

impls! {
    [T] Option<T>: Default, From<T>, FromResidual<Option<Infallible>>;
    ['a, T] Option<&'a T>: From<&'a Option<T>>;
    [A, V: FromIterator<A>] Option<V>: FromIterator<Option<A>>;
    [A, V: Sum<A>] Option<V>: Sum<Option<A>>;
    [A, V: Product<A>] Option<V>: Product<Option<A>>;
}
