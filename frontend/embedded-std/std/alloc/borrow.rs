pub use core::borrow::*;
use core::shorthand::common::*;

use crate::string::String;
use crate::vec::Vec;

pub trait ToOwned {
    type Owned: Borrow<Self>;
    fn to_owned(&self) -> Self::Owned;
}

impl<T: Clone> ToOwned for T { type Owned = T; }
impl<T: Clone> ToOwned for [T] { type Owned = Vec<T>; }
impl ToOwned for str { type Owned = String; }

pub enum Cow<'a, B: ToOwned + ?Sized + 'a> {
    Borrowed(&'a B),
    Owned(B::Owned),
}

impl<B: ToOwned + ?Sized> Cow<'_, B> {
    pub fn into_owned(self) -> B::Owned;
    pub fn to_mut(&mut self) -> &mut B::Owned;
}

derefs! { [B: ToOwned + ?Sized] Cow<'_, B> => B; }

impls! {
    if [B] [B: ToOwned + ?Sized] Cow<'_, B>: Debug, Display, Eq, Hash, PartialEq;
    [B: ToOwned + ?Sized] Cow<'_, B>: AsRef<B>, Clone;
    ['a] Cow<'a, str>: From<&'a str>, From<&'a String>, From<String>, PartialEq<&str>, PartialEq<str>;
    ['a, T: Clone] Cow<'a, [T]>: From<&'a [T]>, From<Vec<T>>;
}
