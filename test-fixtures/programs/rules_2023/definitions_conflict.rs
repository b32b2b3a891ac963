//@ edition: 2021
//@ rules: 2023
// Two functions give the alias different hidden types.
//~ error[next]: concrete type differs from previous defining opaque type use
#![feature(type_alias_impl_trait)]

pub type Limit = impl Copy;

pub fn low() -> Limit {
    1u8
}

pub fn high() -> Limit {
    1000u16
    //~ error[old]: concrete type differs from previous defining opaque type use
}
