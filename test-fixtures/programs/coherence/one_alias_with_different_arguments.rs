//@ edition: 2021
// Two instances of one alias may hide the same type, so their impls overlap.
#![feature(type_alias_impl_trait)]

pub trait Describe {}
pub type Tag<T> = impl Sized;

#[define_opaque(Tag)]
pub fn tag<T>() -> Tag<T> {}

impl Describe for Tag<u8> {}
impl Describe for Tag<char> {}
//~ error E0119: conflicting implementations of trait `Describe` for type `Tag<u8>`
