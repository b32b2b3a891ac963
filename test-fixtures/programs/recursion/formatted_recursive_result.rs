//@ edition: 2021
// A recursive result is formatted through its `Display` bound.
use std::fmt::Display;

pub fn bracketed(depth: u8) -> impl Display {
    //                         ^ hidden: String
    if depth > 0 { format!("[{}]", bracketed(depth - 1)) } else { String::new() }
}
