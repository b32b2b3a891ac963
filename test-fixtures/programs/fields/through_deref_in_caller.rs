//@ edition: 2021
// A caller reads a field through the opaque's `Deref` bound.
use std::ops::Deref;
use std::rc::Rc;

pub struct Config {
    pub retries: u8,
}

fn shared() -> impl Deref<Target = Config> {
    //         ^ hidden: Rc<Config>
    Rc::new(Config { retries: 3 })
}

pub fn retries() -> impl Copy {
    //              ^ hidden: u8
    shared().retries
}
