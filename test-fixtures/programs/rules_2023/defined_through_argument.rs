//@ edition: 2021
//@ rules: 2023
// Relating a parameter's opaque type with a concrete type defines it.
#![feature(type_alias_impl_trait)]

pub type Handle = impl Copy;

pub fn raw(handle: Handle) -> u32 {
    handle
}
