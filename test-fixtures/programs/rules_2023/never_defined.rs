//@ edition: 2021
//@ rules: 2023
// No function in the module defines the alias.
#![feature(type_alias_impl_trait)]

pub type Secret = impl Sized;
//~ error: unconstrained opaque type
