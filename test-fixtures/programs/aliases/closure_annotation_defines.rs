//@ edition: 2021
// The annotation of a closure's parameter defines the alias that was expected there.
#![feature(type_alias_impl_trait)]

pub type Event = impl Sized;
//               ^ hidden: u16

fn listen(_: impl Fn(Event)) {}

#[define_opaque(Event)]
pub fn start() {
    listen(|code: u16| drop(code.count_ones()));
}
