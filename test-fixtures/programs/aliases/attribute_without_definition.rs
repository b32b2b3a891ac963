//@ edition: 2021
// A function has the attribute but only passes the alias along.
#![feature(type_alias_impl_trait)]

pub type Key = impl Copy;

#[define_opaque(Key)]
pub fn new_key() -> Key {
    9u64
}

#[define_opaque(Key)]
pub fn copy_key(key: Key) -> Key {
    //~ error[old]: item does not constrain `Key::{opaque#0}`
    //~ error[next] E0282: type annotations needed
    key
}
