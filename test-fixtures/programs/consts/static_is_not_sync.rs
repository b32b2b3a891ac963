//@ edition: 2021
// A static has the type of an alias that hides a `Cell`.
#![feature(type_alias_impl_trait)]
use std::cell::Cell;

pub type Counter = impl Sized;

#[define_opaque(Counter)]
const fn counter() -> Counter {
    Cell::new(0u8)
}

pub static HITS: Counter = counter();
//~ error E0277: `Cell<u8>` cannot be shared between threads safely
