//@ edition: 2021
// An opaque is `Sized` unless it says otherwise, so it cannot hide `str`.
use std::fmt::Debug;

pub fn motto() -> &'static impl Debug {
    //~ error[old] E0277: the size for values of type `str` cannot be known at compilation time
    "onward"
    //~ error[next] E0308: mismatched types
}
