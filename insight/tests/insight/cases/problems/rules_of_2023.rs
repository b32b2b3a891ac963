#![feature(type_alias_impl_trait)]

type Ticket = impl Copy;
type Seat = impl Copy;

fn issue() -> (Ticket, Seat) {
    (1u8, 'a')
}

fn spawn(_task: impl Send) {}

fn inside_the_scope(n: u8) -> impl Sized {
    spawn(inside_the_scope(n - 1));
}
