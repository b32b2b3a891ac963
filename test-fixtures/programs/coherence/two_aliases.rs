//@ edition: 2021
// Impls for two aliases may overlap.
#![feature(type_alias_impl_trait)]

pub trait Describe {}
pub type Left = impl Sized;
pub type Right = impl Sized;

#[define_opaque(Left, Right)]
pub fn sides() -> (Left, Right) {
    (1u8, 'r')
}

impl Describe for Left {}
impl Describe for Right {}
//~ error E0119: conflicting implementations of trait `Describe` for type `Left`
