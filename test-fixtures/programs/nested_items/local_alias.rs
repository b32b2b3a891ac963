//@ edition: 2021
// An alias declared inside a body must be defined by that body, and a function nested beside it is not enough.
#![feature(type_alias_impl_trait)]

pub fn checksum() -> impl Copy {
    //~ error[old]: item does not constrain `checksum::Sum::{opaque#0}`
    type Sum = impl Copy;

    #[define_opaque(Sum)]
    fn start() -> Sum {
        0u32
    }

    [start()]
    //~ error[next] E0282: type annotations needed
}
