//@ edition: 2021
// Two functions define the same alias with different hidden types.
#![feature(type_alias_impl_trait)]

pub type Floors = impl Iterator<Item = u8>;

#[define_opaque(Floors)]
pub fn going_up(top: u8) -> Floors {
    0..top
}

#[define_opaque(Floors)]
pub fn going_down(top: u8) -> Floors {
    //~ error[old]: concrete type differs from previous defining opaque type use
    (0..top).rev()
    //~ error[next]: concrete type differs from previous defining opaque type use
}
