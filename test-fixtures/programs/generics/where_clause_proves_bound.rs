//@ edition: 2021
// A where clause on a compound type proves the opaque's bound.
use std::fmt::Debug;

pub fn listed<T>(value: T) -> impl Debug
//                            ^ hidden: Vec<T>
where
    Vec<T>: Debug,
{
    vec![value]
}
