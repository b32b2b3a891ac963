//@ edition: 2021
// The hidden type does not implement the bound.
use std::fmt::Display;

pub fn sizes() -> impl Display {
    //~ error E0277: `Vec<u8>` doesn't implement `Display`
    vec![1u8, 2]
    //~ error[next] E0277: `Vec<u8>` doesn't implement `Display`
}
