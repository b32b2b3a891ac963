//@ edition: 2021
//@ rules: 2023
// A function in a module below the alias may define it.
#![feature(type_alias_impl_trait)]

pub type Name = impl AsRef<str>;

pub mod defaults {
    pub fn name() -> super::Name {
        "guest"
    }
}
