//@ edition: 2021
// The left operand of `+` is a recursive result whose bounds include `Add`.
use std::ops::Add;

pub fn triangle(n: u32) -> impl Add<u32, Output = u32> {
    //                     ^ hidden: u32
    if n == 0 { 0 } else { triangle(n - 1) + n }
}
