//@ edition: 2021
// No method of the impl mentions the associated opaque.
#![feature(impl_trait_in_assoc_type)]

pub trait Machine {
    type State;
    fn start();
}

impl Machine for () {
    type State = impl Sized;
    //~ error: unconstrained opaque type

    fn start() {}
}
