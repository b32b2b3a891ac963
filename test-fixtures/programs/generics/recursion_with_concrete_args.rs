//@ edition: 2021
// A generic function calls itself with a concrete type argument and names the type of the result.
use std::fmt::Debug;

pub fn boxed_up<T: Debug>(item: T, log_sample: bool) -> impl Debug {
    //                                                  ^ hidden[next]: Vec<T>
    if log_sample {
        let sample: Vec<char> = boxed_up('x', false);
        //~ error[old] E0792: expected generic type parameter, found `char`
        println!("{sample:?}");
    }
    vec![item]
}
