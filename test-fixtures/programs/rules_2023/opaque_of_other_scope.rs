//@ edition: 2021
//@ rules: 2023
// An alias may hide one from another defining scope.
#![feature(type_alias_impl_trait)]

pub mod inner {
    pub type Core = impl Sized;

    pub fn core() -> Core {
        0u8
    }
}

pub mod outer {
    pub type Shell = impl Sized;

    pub fn shell() -> Shell {
        crate::inner::core()
    }
}
