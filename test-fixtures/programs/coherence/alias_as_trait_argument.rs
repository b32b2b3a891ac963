//@ edition: 2021
// Impls overlap through an alias in the trait's argument.
#![feature(type_alias_impl_trait)]

pub trait Handles<Event> {}
pub struct Window;
pub type Click = impl Sized;

#[define_opaque(Click)]
pub fn click() -> Click {
    (0i16, 0i16)
}

impl Handles<Click> for Window {}
impl Handles<char> for Window {}
//~ error E0119: conflicting implementations of trait `Handles<Click>` for type `Window`
