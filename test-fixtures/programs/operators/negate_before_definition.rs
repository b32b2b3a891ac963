//@ edition: 2021
// Unary minus is applied to a recursive result before anything says what its type is.
use std::ops::Neg;

pub fn alternate(n: u8) -> impl Neg<Output = i32> {
    //                     ^ hidden[old]: i32
    if n > 0 {
        let _flipped = -alternate(n - 1);
        //~ error[next] E0282: type annotations needed
    }
    1i32
}
