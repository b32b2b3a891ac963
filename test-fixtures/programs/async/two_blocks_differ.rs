//@ edition: 2021
// Two async blocks never have the same type.
use std::future::Future;

pub fn either(fast: bool) -> impl Future<Output = u8> {
    if fast { async { 1 } } else { async { 2 } }
    //~ error E0308: `if` and `else` have incompatible types
}
