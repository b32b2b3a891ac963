#![feature(type_alias_impl_trait)]

pub type Ticket = impl Copy;
pub type Seat = impl Copy;

pub fn issue() -> (Ticket, Seat) {
    (1u8, 'a')
}

pub const FREE: Ticket = 0u8;

pub fn idle() {}
