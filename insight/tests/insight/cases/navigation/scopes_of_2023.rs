#![feature(type_alias_impl_trait)]

mod office {
    pub type Ticket = impl Copy;

    pub fn issue() -> Ticket {
        1u8
    }

    pub fn idle() {}
}
