//@ edition: 2021
// The associated opaque promises less than the trait asks of it.
#![feature(impl_trait_in_assoc_type)]

pub trait Factory {
    type Product: Clone;
    fn make() -> Self::Product;
}

impl Factory for () {
    type Product = impl Sized;
    //~ error E0277: the trait bound `<() as Factory>::Product: Clone` is not satisfied

    fn make() -> Self::Product {
        5u8
    }
}
