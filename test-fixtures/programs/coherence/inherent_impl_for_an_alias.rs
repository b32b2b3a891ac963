//@ edition: 2021
// An opaque has no methods of its own.
#![feature(type_alias_impl_trait)]

pub type Ticket = impl Sized;

#[define_opaque(Ticket)]
pub fn ticket() -> Ticket {
    1u8
}

impl Ticket {
    //~ error E0118: no nominal type found for inherent implementation
    pub fn punch(&self) {}
}
