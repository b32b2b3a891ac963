//@ edition: 2021
// The hidden type might meet the blanket impl's bound, though the alias does not promise it.
#![feature(type_alias_impl_trait)]

pub trait Marked {}
pub trait Describe {}
pub type Code = impl Sized;

#[define_opaque(Code)]
pub fn code() -> Code {
    1u8
}

impl<T: Marked> Describe for T {}
impl Describe for Code {}
//~ error E0119: conflicting implementations of trait `Describe`
