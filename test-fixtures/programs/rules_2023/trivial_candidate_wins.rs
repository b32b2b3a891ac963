//@ edition: 2021
//@ rules: 2023
// A blanket impl holds for the alias as it is, so the ambiguity of its hidden type does not matter.
#![feature(type_alias_impl_trait)]

pub trait Cheap {}
impl<T: Copy> Cheap for T {}

fn require<T: Cheap>() {}

pub type Stamp = impl Copy;

pub fn stamp() -> Stamp {
    7u8
}

pub fn inspect() {
    require::<Stamp>();
}
