//@ edition: 2021
//@ rules: 2023
// An opaque whose argument is not a generic parameter cannot be defined.
#![feature(type_alias_impl_trait)]

pub type Holder<T> = impl Sized;

pub fn generic<T>(value: T) -> Holder<T> {
    value
}

pub fn concrete(byte: u8) -> Holder<u8> {
    //~ error[old] E0792: non-defining opaque type use in defining scope
    //~ error[old]: concrete type differs from previous defining opaque type use
    byte
    //~ error[old] E0792: expected generic type parameter, found `u8`
    //~ error[next] E0308: mismatched types
}
