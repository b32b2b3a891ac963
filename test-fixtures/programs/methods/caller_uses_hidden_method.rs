//@ edition: 2021
// A caller names a method that only the hidden type has.
use std::fmt::Display;

fn greeting() -> impl Display {
    String::from("hello")
}

pub fn room() -> usize {
    greeting().capacity()
    //~ error E0599: no method named `capacity` found for opaque type `impl Display` in the current scope
}
