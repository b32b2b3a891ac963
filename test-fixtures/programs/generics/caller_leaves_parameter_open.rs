//@ edition: 2021
// A caller's opaque hides another whose type argument nothing names.
fn empty<T>() -> impl Iterator<Item = T> {
    std::iter::empty()
}

pub fn nothing() -> impl Iterator {
    empty()
    //~ error E0282: type annotations needed
}
