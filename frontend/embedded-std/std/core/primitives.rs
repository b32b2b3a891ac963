//! The common traits of built-in types.

use crate::fmt::Pointer;
use crate::marker::FnPtr;
use crate::shorthand::common::*;

impls! {
    [] bool: Clone, Copy, Debug, Default, Display, Eq, Hash, Ord, PartialEq, PartialOrd;
    [] char: Clone, Copy, Debug, Default, Display, Eq, Hash, Ord, PartialEq, PartialOrd;
    [] !: Clone, Copy, Debug, Display, Eq, Hash, Ord, PartialEq, PartialOrd;
    [] (): Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd;
    [T: ?Sized] &T: Clone, Copy, Pointer;
    [T: ?Sized] &mut T: Pointer;
    [T: ?Sized] *const T: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Pointer;
    [T: ?Sized] *mut T: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Pointer;
    [F: FnPtr] F: Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Pointer;
    if [T] [T: ?Sized] &T: Debug, Display, Eq, Hash, Ord;
    if [T] [T: ?Sized] &mut T: Debug, Display, Eq, Hash, Ord;
    [A: PartialEq<B> + ?Sized, B: ?Sized] &A: PartialEq<&B>, PartialEq<&mut B>;
    [A: PartialEq<B> + ?Sized, B: ?Sized] &mut A: PartialEq<&B>, PartialEq<&mut B>;
    [A: PartialOrd<B> + ?Sized, B: ?Sized] &A: PartialOrd<&B>;
    [A: PartialOrd<B> + ?Sized, B: ?Sized] &mut A: PartialOrd<&mut B>;
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impls! {
            if [$first $(, $rest)*] [$first $(, $rest)*] ($first, $($rest),*):
                Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd;
        }
        tuples! { $($rest)* }
    };
}

tuples! { A B C D E F G H I J K L }

impl bool {
    pub fn then<T, F: FnOnce() -> T>(self, make: F) -> Option<T>;
    pub fn then_some<T>(self, value: T) -> Option<T>;
}
