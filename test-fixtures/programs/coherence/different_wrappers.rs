//@ edition: 2021
// Impls for an alias under different constructors cannot overlap.
#![feature(type_alias_impl_trait)]

pub trait Describe {}
pub type Code = impl Sized;
//              ^ hidden: u8

#[define_opaque(Code)]
pub fn code() -> Code {
    1u8
}

impl Describe for Option<Code> {}
impl Describe for Vec<u8> {}
