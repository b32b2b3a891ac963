//@ edition: 2021
//@ rules: 2023
// Relating an opaque with itself equates the arguments, and defines nothing.
#![feature(type_alias_impl_trait)]

pub type Wrapped<T> = impl Sized;

pub fn wrap<T>(value: T) -> Wrapped<T> {
    Some(value)
}

pub fn pass<T>(wrapped: Wrapped<T>) -> Wrapped<T> {
    wrapped
}
