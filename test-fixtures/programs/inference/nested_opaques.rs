//@ edition: 2021
// An opaque in the bound of another is defined through the outer one's associated type.
use std::fmt::Debug;

pub fn grid() -> impl Iterator<Item = impl Iterator<Item = impl Debug>> {
    //           ^ hidden: IntoIter<IntoIter<char>>
    //                                ^ hidden: IntoIter<char>
    //                                                     ^ hidden: char
    vec![vec!['x'].into_iter()].into_iter()
}
