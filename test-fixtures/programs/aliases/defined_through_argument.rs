//@ edition: 2021
// The defining use reads a parameter of the alias's type.
#![feature(type_alias_impl_trait)]

pub type Handle = impl Copy;
//                ^ hidden: u32

#[define_opaque(Handle)]
pub fn raw(handle: Handle) -> u32 {
    handle
}
