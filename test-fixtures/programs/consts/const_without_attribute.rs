//@ edition: 2021
// A constant without the attribute may not define the alias.
#![feature(type_alias_impl_trait)]

pub type Limit = impl Copy;

#[define_opaque(Limit)]
pub const LOW: Limit = 1u8;

pub const HIGH: Limit = 9u8;
//~ error E0308: mismatched types
