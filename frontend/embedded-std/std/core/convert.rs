use crate::shorthand::common::*;

pub trait From<T>: Sized {
    fn from(value: T) -> Self;
}

pub trait Into<T>: Sized {
    fn into(self) -> T;
}

pub trait TryFrom<T>: Sized {
    type Error;
    fn try_from(value: T) -> Result<Self, Self::Error>;
}

pub trait TryInto<T>: Sized {
    type Error;
    fn try_into(self) -> Result<T, Self::Error>;
}

pub trait AsRef<T: ?Sized> {
    fn as_ref(&self) -> &T;
}

pub trait AsMut<T: ?Sized> {
    fn as_mut(&mut self) -> &mut T;
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Infallible {}

pub fn identity<T>(value: T) -> T;

impl<T, U: Into<T>> TryFrom<U> for T {
    type Error = Infallible;
}

impl<T, U: TryFrom<T>> TryInto<U> for T {
    type Error = U::Error;
}

impls! {
    [T] T: From<T>;
    [T, U: From<T>] T: Into<U>;
    [T: AsRef<U> + ?Sized, U: ?Sized] &T: AsRef<U>;
    [T: AsRef<U> + ?Sized, U: ?Sized] &mut T: AsRef<U>;
    [T: AsMut<U> + ?Sized, U: ?Sized] &mut T: AsMut<U>;
    [] Infallible: Display, Error, From<!>;
}
