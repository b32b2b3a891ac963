//@ edition: 2021
// `assert_eq!` compares a recursive result with a value of the hidden type.
use std::fmt::Debug;

pub fn parity(n: u8) -> impl Debug {
    //                  ^ hidden[next]: u8
    if n < 2 {
        return n;
    }
    assert_eq!(parity(n - 2), n % 2);
    //~ error[old] E0369: binary operation `==` cannot be applied to type `impl Debug`
    n % 2
}
