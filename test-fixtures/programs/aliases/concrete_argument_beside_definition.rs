//@ edition: 2021
// One function uses the alias both generically and with a concrete argument.
#![feature(type_alias_impl_trait)]

pub type Holder<T> = impl Sized;
//                   ^ hidden[next]: Option<T>

#[define_opaque(Holder)]
pub fn hold<T>(value: T) -> (Holder<T>, Holder<u8>) {
    //~ error[old] E0792: expected generic type parameter, found `u8`
    (Some(value), Some(1u8))
}
