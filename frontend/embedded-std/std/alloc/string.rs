use core::convert::Infallible;
use core::ops::{Add, AddAssign};
use core::shorthand::common::*;
use core::slice::SliceIndex;
use core::str::FromStr;
use core::str::pattern::Pattern;

use crate::borrow::Cow;
use crate::boxed::Box;
use crate::vec::Vec;

#[lang = "String"]
#[derive(Clone, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct String(Vec<u8>);

impl String {
    pub fn new() -> String;
    pub fn from_utf8(bytes: Vec<u8>) -> Result<String, FromUtf8Error>;
    pub fn from_utf8_lossy(bytes: &[u8]) -> Cow<'_, str>;
    pub fn with_capacity(capacity: usize) -> String;
    pub fn as_bytes(&self) -> &[u8];
    pub fn as_str(&self) -> &str;
    pub fn capacity(&self) -> usize;
    pub fn clear(&mut self);
    pub fn insert(&mut self, at: usize, character: char);
    pub fn insert_str(&mut self, at: usize, text: &str);
    pub fn into_boxed_str(self) -> Box<str>;
    pub fn into_bytes(self) -> Vec<u8>;
    pub fn is_empty(&self) -> bool;
    pub fn leak<'a>(self) -> &'a mut str;
    pub fn len(&self) -> usize;
    pub fn pop(&mut self) -> Option<char>;
    pub fn push(&mut self, character: char);
    pub fn push_str(&mut self, text: &str);
    pub fn remove(&mut self, at: usize) -> char;
    pub fn retain<F: FnMut(char) -> bool>(&mut self, keep: F);
    pub fn truncate(&mut self, length: usize);
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub struct FromUtf8Error(Vec<u8>);

pub trait ToString {
    fn to_string(&self) -> String;
}

derefs! { [] String => str; }

impl Add<&str> for String { type Output = String; }
impl FromStr for String { type Err = Infallible; }
impl<I: SliceIndex<str>> Index<I> for String { type Output = I::Output; }

impls! {
    [T: Display + ?Sized] T: ToString;
    [] String: AddAssign<&str>, AsRef<str>, AsRef<[u8]>, Borrow<str>, DerefMut, Display, core::fmt::Write;
    [] String: From<&str>, From<&mut str>, From<&String>, From<Box<str>>, From<Cow<'_, str>>, From<char>;
    [] String: FromIterator<char>, FromIterator<&char>, FromIterator<&str>, FromIterator<String>;
    [] String: Extend<char>, Extend<&char>, Extend<&str>, Extend<String>, PartialEq<str>, PartialEq<&str>;
    [] str: PartialEq<String>;
    [] &str: PartialEq<String>;
    [] &String: Pattern;
    [] FromUtf8Error: Display, Error;
}
