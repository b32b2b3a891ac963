//@ edition: 2021
// A body that never returns gives the old solver no defining use.
#![feature(type_alias_impl_trait)]

pub type Draft = impl Copy;
//               ^ hidden[next]: ()

#[define_opaque(Draft)]
pub fn draft() -> Draft {
    //~ error[old]: item does not constrain `Draft::{opaque#0}`
    todo!()
}
