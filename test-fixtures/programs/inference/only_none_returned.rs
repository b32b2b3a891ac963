//@ edition: 2021
// A stub returns only `None`, so nothing says what the opaque inside the `Option` is.
use std::fmt::Debug;

pub fn cached_entry(_key: &str) -> Option<impl Debug> {
    None
    //~ error E0282: type annotations needed
}
