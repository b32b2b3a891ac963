//@ edition: 2021
// Two returns give different types that both meet the bound.
use std::fmt::Display;

pub fn label(count: u32) -> impl Display {
    if count == 0 {
        return "none";
    }
    count
    //~ error E0308: mismatched types
}
