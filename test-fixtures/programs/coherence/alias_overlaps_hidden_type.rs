//@ edition: 2021
// An impl for an alias overlaps with one for its hidden type.
#![feature(type_alias_impl_trait)]

pub trait Describe {}
pub type Code = impl Sized;

#[define_opaque(Code)]
pub fn code() -> Code {
    1u8
}

impl Describe for u8 {}
impl Describe for Code {}
//~ error E0119: conflicting implementations of trait `Describe` for type `u8`
