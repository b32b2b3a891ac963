//@ edition: 2021
// `*` is applied to a recursive result through its `Deref` bound, before the hidden type is known.
use std::ops::Deref;

pub fn counter(n: u32) -> impl Deref<Target = u32> {
    //                    ^ hidden[old]: Box<u32>
    let value = if n == 0 { 0 } else { *counter(n - 1) + 1 };
    //~ error[next] E0282: type annotations needed
    Box::new(value)
}
