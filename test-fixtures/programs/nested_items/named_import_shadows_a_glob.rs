//@ edition: 2021
// An import by name wins over a glob, also for the modules that import the name in turn.
#[allow(unused_imports)]
use std::fmt::*;

pub mod clerk {
    use crate::Error;

    pub fn file(earlier: Error) -> impl Sized {
        //                         ^ hidden: (u8, char)
        (earlier.code, Error::blank())
    }
}

pub mod visitor {
    use super::*;

    pub fn read(found: Error) -> impl Sized {
        //                       ^ hidden: u8
        found.code
    }
}

pub use faults::Error;

mod faults {
    pub struct Error {
        pub code: u8,
    }

    impl Error {
        pub fn blank() -> char {
            ' '
        }
    }
}
