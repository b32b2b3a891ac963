//@ edition: 2021
// `to_string` reaches a recursive result through a blanket impl over its `Display` bound.
use std::fmt::Display;

pub fn nested(depth: u8) -> impl Display {
    //                      ^ hidden: String
    let inner = if depth == 0 { String::new() } else { nested(depth - 1).to_string() };
    format!("({inner})")
}
