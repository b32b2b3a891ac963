use super::Zip;
use crate::shorthand::common::*;

pub fn empty<T>() -> Empty<T>;
pub fn from_fn<T, F: FnMut() -> Option<T>>(next: F) -> FromFn<F>;
pub fn once<T>(value: T) -> Once<T>;
pub fn once_with<T, F: FnOnce() -> T>(make: F) -> OnceWith<F>;
pub fn repeat<T: Clone>(value: T) -> Repeat<T>;
pub fn repeat_n<T: Clone>(value: T, count: usize) -> RepeatN<T>;
pub fn repeat_with<T, F: FnMut() -> T>(make: F) -> RepeatWith<F>;
pub fn successors<T, F: FnMut(&T) -> Option<T>>(first: Option<T>, next: F) -> Successors<T, F>;
pub fn zip<A: IntoIterator, B: IntoIterator>(a: A, b: B) -> Zip<A::IntoIter, B::IntoIter>;

macro_rules! sources {
    ($($name:ident<$($param:ident),*>)*) => { $(#[derive(Clone, Debug)] pub struct $name<$($param),*>($($param),*);)* };
}

sources! { FromFn<F> Once<T> OnceWith<F> Repeat<T> RepeatN<T> RepeatWith<F> Successors<T, F> }

pub struct Empty<T>(PhantomData<fn() -> T>);

iterators! {
    [T] Empty<T> => T: Clone, Debug, Default, Exact, Fused, Reversible;
    [T, F: FnMut() -> Option<T>] FromFn<F> => T;
    [T] Once<T> => T: Exact, Fused, Reversible;
    [T, F: FnOnce() -> T] OnceWith<F> => T: Exact, Fused, Reversible;
    [T: Clone] Repeat<T> => T: Fused, Reversible;
    [T: Clone] RepeatN<T> => T: Exact, Fused, Reversible;
    [T, F: FnMut() -> T] RepeatWith<F> => T: Fused;
    [T, F: FnMut(&T) -> Option<T>] Successors<T, F> => T: Fused;
}
