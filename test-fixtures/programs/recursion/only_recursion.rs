//@ edition: 2021
// The only value a function returns is the result of calling itself, so no hidden type is ever given.
use std::fmt::Debug;

pub fn keep_retrying(attempt: u64) -> impl Debug {
    //                                ^ hidden[old]: ()
    println!("attempt {attempt}");
    keep_retrying(attempt + 1)
    //~ error[next] E0282: type annotations needed
}
