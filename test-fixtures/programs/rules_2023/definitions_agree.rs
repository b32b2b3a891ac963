//@ edition: 2021
//@ rules: 2023
// Two functions give a generic alias the same hidden type.
#![feature(type_alias_impl_trait)]

pub type Maybe<T> = impl Sized;

pub fn none<A>() -> Maybe<A> {
    None::<A>
}

pub fn some<B>(value: B) -> Maybe<B> {
    Some(value)
}
