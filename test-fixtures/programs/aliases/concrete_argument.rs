//@ edition: 2021
// The only defining use gives the alias a concrete type argument.
#![feature(type_alias_impl_trait)]

pub type Holder<T> = impl Sized;

#[define_opaque(Holder)]
pub fn hold(byte: u8) -> Holder<u8> {
    //~ error[old] E0792: expected generic type parameter, found `u8`
    //~ error[next]: item does not constrain `Holder::{opaque#0}`
    byte
}
