//@ edition: 2021
// Every opaque captures the type parameters in scope, used or not.
use std::fmt::Debug;

fn tag<T>(_: T) -> impl Debug {
    7u8
}

pub fn erased<T>(value: T) -> Box<dyn Debug> {
    Box::new(tag(value))
    //~ error E0310: the parameter type `T` may not live long enough
}
