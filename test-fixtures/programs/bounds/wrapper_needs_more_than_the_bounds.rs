//@ edition: 2021
// The signature must be a type for callers, who see only the bounds.
pub struct Stamp<T: Copy>(pub T);

pub fn stamp() -> Stamp<impl Sized> {
    //~ error E0277: the trait bound `impl Sized: Copy` is not satisfied
    Stamp(1u8)
}
