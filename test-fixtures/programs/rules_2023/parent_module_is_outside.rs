//@ edition: 2021
//@ rules: 2023
// A function above the alias's module is outside the defining scope.
#![feature(type_alias_impl_trait)]

pub mod ids {
    pub type Id = impl Copy;

    pub fn first() -> Id {
        1u32
    }
}

pub fn second() -> ids::Id {
    2u32
    //~ error E0308: mismatched types
}
