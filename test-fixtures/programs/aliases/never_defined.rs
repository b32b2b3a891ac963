//@ edition: 2021
// No item defines the alias.
#![feature(type_alias_impl_trait)]

pub type Secret = impl Sized;
//~ error: unconstrained opaque type

pub fn keep(secret: Secret) -> Secret {
    secret
}
