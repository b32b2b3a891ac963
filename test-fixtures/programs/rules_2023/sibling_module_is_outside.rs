//@ edition: 2021
//@ rules: 2023
// A sibling module cannot read the alias as its hidden type.
#![feature(type_alias_impl_trait)]

pub mod ids {
    pub type Id = impl Copy;

    pub fn first() -> Id {
        1u32
    }
}

pub mod report {
    pub fn raw(id: crate::ids::Id) -> u32 {
        id
        //~ error E0308: mismatched types
    }
}
