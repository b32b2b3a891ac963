//@ edition: 2021
// A `str` method is called through the `Deref` bound of a recursive result before the function returns a `String`.
use std::ops::Deref;

pub fn ruler(depth: u32) -> impl Deref<Target = str> {
    //                      ^ hidden[next]: String
    let width = if depth == 0 { 1 } else { ruler(depth - 1).len() * 2 };
    "-".repeat(width)
    //~ error[old] E0308: mismatched types
}
