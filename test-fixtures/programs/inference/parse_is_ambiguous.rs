//@ edition: 2021
// `parse` is asked to produce the opaque.
use std::fmt::Display;

pub fn field(text: &str) -> Option<impl Display> {
    text.parse().ok()
    //~ error[old] E0284: type annotations needed
    //~ error[next] E0282: type annotations needed
}
