//@ edition: 2021
// The alias appears only in a `let` inside the defining function.
#![feature(type_alias_impl_trait)]

pub type Scratch = impl Sized;
//                 ^ hidden: [u16; 8]

#[define_opaque(Scratch)]
pub fn warm_up() {
    let _scratch: Scratch = [0u16; 8];
}
