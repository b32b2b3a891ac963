//@ edition: 2021
//@ rules: 2023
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

pub fn stamp() -> Stamp {
    7u8
}

pub fn inspect() {
    symmetric::<Stamp>();
    //~ error[next] E0284: type annotations needed: cannot satisfy `<Stamp as Mirror>::Image == Stamp`
}
