//@ edition: 2021
// The only defining use gives the alias one parameter twice.
#![feature(type_alias_impl_trait)]

pub type Both<A, B> = impl Sized;

#[define_opaque(Both)]
pub fn twice<T: Copy>(value: T) -> Both<T, T> {
    //~ error[old]: non-defining opaque type use in defining scope
    //~ error[next]: item does not constrain `Both::{opaque#0}`
    (value, value)
}
