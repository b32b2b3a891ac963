//@ edition: 2021
// A caller indexes and slices through the opaque's `Deref` bound.
use std::ops::Deref;

fn scores() -> impl Deref<Target = [u16]> {
    //         ^ hidden: Vec<u16>
    vec![3, 1, 4]
}

pub fn summary() -> impl Sized {
    //              ^ hidden: (u16, Vec<u16>)
    let scores = scores();
    (scores[0], scores[1..].to_vec())
}
