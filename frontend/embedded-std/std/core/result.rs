use crate::convert::Infallible;
use crate::iter::{Product, Sum};
use crate::ops::{FromResidual, Try};
use crate::shorthand::common::*;

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Result<T, E> {
    #[lang = "Ok"]
    Ok(T),
    #[lang = "Err"]
    Err(E),
}

impl<T, E> Result<T, E> {
    pub fn and<U>(self, other: Result<U, E>) -> Result<U, E>;
    pub fn and_then<U, F: FnOnce(T) -> Result<U, E>>(self, f: F) -> Result<U, E>;
    pub fn as_deref(&self) -> Result<&T::Target, &E> where T: Deref;
    pub fn as_mut(&mut self) -> Result<&mut T, &mut E>;
    pub fn as_ref(&self) -> Result<&T, &E>;
    pub fn err(self) -> Option<E>;
    pub fn expect(self, message: &str) -> T where E: Debug;
    pub fn inspect<F: FnOnce(&T)>(self, f: F) -> Self;
    pub fn inspect_err<F: FnOnce(&E)>(self, f: F) -> Self;
    pub fn is_err(&self) -> bool;
    pub fn is_ok(&self) -> bool;
    pub fn is_ok_and<F: FnOnce(T) -> bool>(self, f: F) -> bool;
    pub fn iter(&self) -> Iter<'_, T>;
    pub fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Result<U, E>;
    pub fn map_err<F, O: FnOnce(E) -> F>(self, f: O) -> Result<T, F>;
    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U;
    pub fn map_or_else<U, D: FnOnce(E) -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U;
    pub fn ok(self) -> Option<T>;
    pub fn or<F>(self, other: Result<T, F>) -> Result<T, F>;
    pub fn or_else<F, O: FnOnce(E) -> Result<T, F>>(self, f: O) -> Result<T, F>;
    pub fn unwrap(self) -> T where E: Debug;
    pub fn unwrap_err(self) -> E where T: Debug;
    pub fn unwrap_or(self, default: T) -> T;
    pub fn unwrap_or_default(self) -> T where T: Default;
    pub fn unwrap_or_else<F: FnOnce(E) -> T>(self, f: F) -> T;
}

impl<T, E> Result<Option<T>, E> {
    pub fn transpose(self) -> Option<Result<T, E>>;
}

impl<T, E> Try for Result<T, E> {
    type Output = T;
    type Residual = Result<Infallible, E>;
}

#[derive(Debug)]
pub struct Iter<'a, T: 'a>(&'a T);

#[derive(Clone, Debug)]
pub struct IntoIter<T>(T);

iterators! {
    ['a, T] Iter<'a, T> => &'a T: Clone, Exact, Fused, Reversible;
    [T] IntoIter<T> => T: Exact, Fused, Reversible;
}

into_iterators! {
    [T, E] Result<T, E> => T, IntoIter<T>;
    ['a, T, E] &'a Result<T, E> => &'a T, Iter<'a, T>;
}

impls! {
    [T, E, F: From<E>] Result<T, F>: FromResidual<Result<Infallible, E>>;
    [A, E, V: FromIterator<A>] Result<V, E>: FromIterator<Result<A, E>>;
    [A, E, V: Sum<A>] Result<V, E>: Sum<Result<A, E>>;
    [A, E, V: Product<A>] Result<V, E>: Product<Result<A, E>>;
}
