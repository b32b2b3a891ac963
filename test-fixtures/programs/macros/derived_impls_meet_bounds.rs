//@ edition: 2021
// Derived impls meet the bounds only where the type argument does.
use std::fmt::Debug;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tagged<T>(T);

pub struct Plain;

pub fn good() -> impl Clone + Debug + Default + PartialEq {
    Tagged(1u8)
}

pub fn bad() -> impl Clone {
    //~ error E0277: the trait bound `Plain: Clone` is not satisfied
    Tagged(Plain)
    //~ error[next] E0277: the trait bound `Plain: Clone` is not satisfied
}
