//@ edition: 2021
// Two methods give the associated opaque different hidden types.
#![feature(impl_trait_in_assoc_type)]

pub trait Bounds {
    type Limit;
    fn low() -> Self::Limit;
    fn high() -> Self::Limit;
}

impl Bounds for () {
    type Limit = impl Copy;

    fn low() -> Self::Limit {
        0u8
    }

    fn high() -> Self::Limit {
        //~ error[old]: concrete type differs from previous defining opaque type use
        1000u16
        //~ error[next]: concrete type differs from previous defining opaque type use
    }
}
