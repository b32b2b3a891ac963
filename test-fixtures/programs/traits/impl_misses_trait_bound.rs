//@ edition: 2021
// An impl's opaque promises less than the trait's.
pub trait Source {
    fn open(&self) -> impl Clone;
}

impl Source for u8 {
    fn open(&self) -> impl Sized {
        //~ error E0277: the trait bound `impl Sized: Clone` is not satisfied
        *self
    }
}
