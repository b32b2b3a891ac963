//@ edition: 2021
// A bound on the associated type is all that a caller knows about the items.
use std::fmt::Display;

fn cells() -> impl Iterator<Item: Display + Clone> {
    //        ^ hidden: IntoIter<f32, 2>
    [1.5f32, 2.5].into_iter()
}

pub fn rendered() -> impl Iterator<Item = String> {
    //               ^ hidden: Map<impl Iterator + Display + Clone, {closure@12:17}>
    cells().map(|cell| cell.clone().to_string())
}
