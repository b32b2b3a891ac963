//@ edition: 2021
// An alias hides another alias that the function does not define.
#![feature(type_alias_impl_trait)]

pub type Inner = impl Copy;
//               ^ hidden: char
pub type Outer = impl Copy;
//               ^ hidden: [Inner; 2]

#[define_opaque(Inner)]
pub fn inner() -> Inner {
    'i'
}

#[define_opaque(Outer)]
pub fn outer() -> Outer {
    [inner(); 2]
}
