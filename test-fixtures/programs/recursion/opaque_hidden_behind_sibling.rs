//@ edition: 2021
// The second opaque of a pair holds a value of the first, so its hidden type is either that opaque or the type behind it.
use std::fmt::{Debug, Display};

pub fn revision(number: u32) -> (impl Display + Debug, Option<impl Debug>) {
    //                           ^ hidden: String
    //                                                        ^ hidden[old]: impl Display + Debug
    //                                                        ^ hidden[next]: String
    let previous = number.checked_sub(1).map(|earlier| revision(earlier).0);
    (format!("r{number}"), previous)
}
