//@ edition: 2021
// Coherence does not look behind an alias, so it may overlap with any type.
#![feature(type_alias_impl_trait)]

pub trait Describe {}
pub type Code = impl Sized;

#[define_opaque(Code)]
pub fn code() -> Code {
    1u8
}

impl Describe for String {}
impl Describe for Code {}
//~ error E0119: conflicting implementations of trait `Describe` for type `String`
