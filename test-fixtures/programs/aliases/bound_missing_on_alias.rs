//@ edition: 2021
// The function's parameter has the bound that the hidden type needs, but the alias's does not.
#![feature(type_alias_impl_trait)]

pub type Shared<T> = impl Clone;

#[define_opaque(Shared)]
pub fn share<T: Clone>(value: T) -> Shared<T> {
    //~ error[next] E0277: the trait bound `T: Clone` is not satisfied
    value
    //~ error[old] E0277: the trait bound `T: Clone` is not satisfied
}
