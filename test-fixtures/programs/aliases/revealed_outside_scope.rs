//@ edition: 2021
// A function without the attribute treats the alias as its hidden type.
#![feature(type_alias_impl_trait)]

pub type Id = impl Copy;

#[define_opaque(Id)]
pub fn first() -> Id {
    1u32
}

pub fn raw(id: Id) -> u32 {
    id
    //~ error E0308: mismatched types
}
