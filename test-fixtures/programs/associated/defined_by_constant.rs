//@ edition: 2021
// An associated constant defines the associated opaque.
#![feature(impl_trait_in_assoc_type)]

pub trait Unit {
    type Scale: Copy;
    const SCALE: Self::Scale;
}

impl Unit for () {
    type Scale = impl Copy;
    //           ^ hidden: f32
    const SCALE: Self::Scale = 0.001f32;
}
