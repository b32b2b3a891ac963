//@ edition: 2021
// A reference to a recursive result is cast to a trait object of its bound.
use std::fmt::Debug;

pub fn trace(n: u8) -> impl Debug {
    //                 ^ hidden: u8
    if n > 0 {
        println!("{:?}", &trace(n - 1) as &dyn Debug);
    }
    n
}
