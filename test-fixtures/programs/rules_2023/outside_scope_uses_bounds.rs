//@ edition: 2021
//@ rules: 2023
// Outside the defining scope both solvers use the alias through its bounds.
#![feature(type_alias_impl_trait)]

pub mod source {
    pub type Bytes = impl Iterator<Item = u8>;

    pub fn bytes() -> Bytes {
        0..4
    }
}

pub fn count() -> usize {
    source::bytes().count()
}
