//@ edition: 2021
// A caller makes a trait object of a trait that the opaque does not promise.
use std::fmt::{Debug, Display};

fn code() -> impl Debug {
    404u16
}

pub fn shown() -> Box<dyn Display> {
    Box::new(code())
    //~ error E0277: `impl Debug` doesn't implement `Display`
}
