//@ edition: 2021
// A recursive result is passed where exactly its declared bound is needed.
use std::fmt::Debug;

fn log(_entry: impl Debug) {}

pub fn attempt(n: u8) -> impl Debug {
    //                   ^ hidden: Option<u8>
    if n > 0 {
        log(attempt(n - 1));
    }
    Some(n)
}
