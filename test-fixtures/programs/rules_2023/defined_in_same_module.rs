//@ edition: 2021
//@ rules: 2023
// Any function in the alias's module may define it.
#![feature(type_alias_impl_trait)]

pub type Digits = impl Iterator<Item = u8>;

pub fn digits() -> Digits {
    0..10
}
