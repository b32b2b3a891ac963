//@ edition: 2021
// A method whose signature does not mention the associated opaque may not define it.
#![feature(impl_trait_in_assoc_type)]

pub trait Pool {
    type Slot;
    fn slot() -> Self::Slot;
    fn warm_up();
}

impl Pool for () {
    type Slot = impl Sized;

    fn slot() -> Self::Slot {
        0u8
    }

    fn warm_up() {
        let _spare: Self::Slot = 1u8;
        //~ error E0308: mismatched types
    }
}
