#![feature(type_alias_impl_trait)]

pub type Ticket = impl Copy;

#[define_opaque(Ticket)]
pub fn first() -> Ticket {
    1u8
}

pub mod office {
    /// The one after the first.
    #[inline]
    pub fn second() -> super::Ticket {
        2u8
    }
}
