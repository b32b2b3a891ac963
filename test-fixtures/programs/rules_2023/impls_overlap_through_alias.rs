//@ edition: 2021
//@ rules: 2023
// In coherence an alias may be any type.
#![feature(type_alias_impl_trait)]

pub trait Describe {}
pub type Code = impl Sized;

pub fn code() -> Code {
    1u8
}

impl Describe for char {}
impl Describe for Code {}
//~ error E0119: conflicting implementations of trait `Describe` for type `char`
