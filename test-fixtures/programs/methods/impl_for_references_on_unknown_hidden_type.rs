//@ edition: 2021
// The method is found for the reference, since nothing says that the hidden type itself has it.
pub trait Peek {
    fn peek(&self) {}
}
impl<T> Peek for &T {}

pub fn level(depth: u8) -> impl Sized {
    //                     ^ hidden: u8
    if depth > 0 {
        (&level(depth - 1)).peek();
    }
    depth
}
