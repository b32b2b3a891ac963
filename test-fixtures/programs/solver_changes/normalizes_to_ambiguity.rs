//@ edition: 2021
// A function that may define an alias only asks for a projection on it, and never gives it a hidden type.
#![feature(type_alias_impl_trait)]

pub trait Mirror {
    type Image;
}

impl<T: Copy> Mirror for T {
    type Image = T;
}

fn symmetric<T: Mirror<Image = T>>() {}

pub type Stamp = impl Copy;

#[define_opaque(Stamp)]
pub fn stamp() -> Stamp {
    7u8
}

#[define_opaque(Stamp)]
pub fn inspect() {
    //~ error[old]: item does not constrain `Stamp::{opaque#0}`
    symmetric::<Stamp>();
    //~ error[next] E0282: type annotations needed
}
