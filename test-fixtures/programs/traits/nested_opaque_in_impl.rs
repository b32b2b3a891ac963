//@ edition: 2021
// An impl defines both an opaque and the opaque in its bound.
use std::fmt::Display;

pub trait Table {
    fn rows(&self) -> impl Iterator<Item = impl Display>;
}

impl Table for [u8; 2] {
    fn rows(&self) -> impl Iterator<Item = impl Display> {
        //            ^ hidden: Iter<'_, u8>
        //                                 ^ hidden: &u8
        self.iter()
    }
}
