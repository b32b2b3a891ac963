//@ edition: 2021
// The hidden type uses a parameter of the function that the alias does not have.
#![feature(type_alias_impl_trait)]

pub type Erased = impl Sized;

#[define_opaque(Erased)]
pub fn erase<T>(value: T) -> Erased {
    //~ error[old]: type parameter `T` is part of concrete type but not used in parameter list for the `impl Trait` type alias
    value
    //~ error[next]: type parameter `T` is part of concrete type but not used in parameter list for the `impl Trait` type alias
}
