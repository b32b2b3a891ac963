use core::any::Any;
use core::marker::Tuple;
use core::pin::Pin;
use core::shorthand::common::*;
use core::slice::{Iter, IterMut};

use crate::string::String;
use crate::vec::{IntoIter, Vec};

#[lang = "owned_box"]
#[fundamental]
pub struct Box<T: ?Sized>(PhantomData<T>, usize);

impl<T> Box<T> {
    pub fn new(value: T) -> Self;
    pub fn pin(value: T) -> Pin<Box<T>>;
}

impl<T: ?Sized> Box<T> {
    pub fn into_pin(boxed: Self) -> Pin<Self>;
    pub fn into_raw(boxed: Self) -> *mut T;
    pub fn leak<'a>(boxed: Self) -> &'a mut T;
    pub unsafe fn from_raw(pointer: *mut T) -> Self;
}

impl Box<dyn Any> {
    pub fn downcast<T: Any>(self) -> Result<Box<T>, Self>;
}

derefs! { [T: ?Sized] Box<T> => T; }
iterators! { [I: Iterator + ?Sized] Box<I> => I::Item; }

into_iterators! {
    [T] Box<[T]> => T, IntoIter<T>;
    ['a, T] &'a Box<[T]> => &'a T, Iter<'a, T>;
    ['a, T] &'a mut Box<[T]> => &'a mut T, IterMut<'a, T>;
}

impl<A: Tuple, F: FnOnce<A> + ?Sized> FnOnce<A> for Box<F> {
    type Output = F::Output;
}

impl<F: Future + Unpin + ?Sized> Future for Box<F> {
    type Output = F::Output;
}

impls! {
    if [T] [T: ?Sized] Box<T>: Debug, Display, Eq, Exact, Fused, Hash, Ord, PartialEq, PartialOrd, Reversible;
    if [T] [T] Box<T>: Clone, Default, Error;
    if [F] [A: Tuple, F: ?Sized] Box<F>: Fn<A>, FnMut<A>;
    [T: ?Sized] Box<T>: AsMut<T>, AsRef<T>, Borrow<T>, BorrowMut<T>, DerefMut, Drop, Unpin;
    [T: Unsize<U> + ?Sized, U: ?Sized] Box<T>: CoerceUnsized<Box<U>>;
    [T] Box<T>: From<T>;
    [T: ?Sized] Pin<Box<T>>: From<Box<T>>;
    [T] Box<[T]>: Default, From<Vec<T>>, FromIterator<T>;
    [T: Clone] Box<[T]>: Clone, From<&[T]>;
    [] Box<str>: Clone, Default, From<&str>, From<String>;
    ['a, E: Error + 'a] Box<dyn Error + 'a>: From<E>;
    ['a, E: Error + Send + Sync + 'a] Box<dyn Error + Send + Sync + 'a>: From<E>;
    ['a] Box<dyn Error + 'a>: From<&str>, From<String>;
    ['a] Box<dyn Error + Send + Sync + 'a>: From<&str>, From<String>;
}
