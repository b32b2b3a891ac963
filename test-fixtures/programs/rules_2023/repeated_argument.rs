//@ edition: 2021
//@ rules: 2023
// An opaque whose arguments are not unique cannot be defined.
#![feature(type_alias_impl_trait)]

pub type Both<A, B> = impl Sized;

pub fn generic<A, B>(a: A, b: B) -> Both<A, B> {
    (a, b)
}

pub fn twice<T: Copy>(value: T) -> Both<T, T> {
    //~ error[old]: non-defining opaque type use in defining scope
    //~ error[old]: concrete type differs from previous defining opaque type use
    (value, value)
    //~ error[old]: non-defining opaque type use in defining scope
    //~ error[next] E0308: mismatched types
}
