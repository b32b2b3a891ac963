//@ edition: 2021
// A recursive call with a concrete argument is only passed on, and so defines nothing.
use std::fmt::Debug;

pub fn wrap<T: Debug>(value: T, log: bool) -> impl Debug {
    //                                        ^ hidden: Option<T>
    if log {
        println!("{:?}", wrap(0u8, false));
    }
    Some(value)
}
