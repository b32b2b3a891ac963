//@ edition: 2021
// The hidden type is the unnormalized output of an operator on a type parameter.
use std::ops::Mul;

pub fn square<T: Mul + Copy>(side: T) -> impl Sized {
    //                                   ^ hidden: <T as Mul>::Output
    side * side
}
