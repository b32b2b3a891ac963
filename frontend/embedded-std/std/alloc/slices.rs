//! The methods of slices and strings that allocate.

use core::shorthand::common::*;
use core::str::pattern::Pattern;

use crate::boxed::Box;
use crate::string::String;
use crate::vec::Vec;

impl<T> [T] {
    #[rustc_allow_incoherent_impl]
    pub fn concat<Item: ?Sized>(&self) -> <Self as Concat<Item>>::Output where Self: Concat<Item>;
    #[rustc_allow_incoherent_impl]
    pub fn into_vec(self: Box<Self>) -> Vec<T>;
    #[rustc_allow_incoherent_impl]
    pub fn join<Separator>(&self, separator: Separator) -> <Self as Join<Separator>>::Output
        where Self: Join<Separator>;
    #[rustc_allow_incoherent_impl]
    pub fn repeat(&self, n: usize) -> Vec<T> where T: Copy;
    #[rustc_allow_incoherent_impl]
    pub fn sort(&mut self) where T: Ord;
    #[rustc_allow_incoherent_impl]
    pub fn sort_by<F: FnMut(&T, &T) -> Ordering>(&mut self, compare: F);
    #[rustc_allow_incoherent_impl]
    pub fn sort_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, key: F);
    #[rustc_allow_incoherent_impl]
    pub fn to_vec(&self) -> Vec<T> where T: Clone;
}

macro_rules! string_makers {
    ($($name:ident $(<$param:ident: $bound:ident>)? $params:tt;)*) => {
        impl str { $(#[rustc_allow_incoherent_impl] pub fn $name $(<$param: $bound>)? $params -> String;)* }
    };
}

string_makers! {
    repeat(&self, n: usize);
    replace<P: Pattern>(&self, from: P, to: &str);
    to_ascii_lowercase(&self);
    to_ascii_uppercase(&self);
    to_lowercase(&self);
    to_uppercase(&self);
}

pub trait Concat<Item: ?Sized> {
    type Output;
}

pub trait Join<Separator> {
    type Output;
}

impl<S: Borrow<str>> Concat<str> for [S] { type Output = String; }
impl<T: Clone, V: Borrow<[T]>> Concat<T> for [V] { type Output = Vec<T>; }
impl<S: Borrow<str>> Join<&str> for [S] { type Output = String; }
impl<T: Clone, V: Borrow<[T]>> Join<&T> for [V] { type Output = Vec<T>; }
