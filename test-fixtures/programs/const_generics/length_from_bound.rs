//@ edition: 2021
// The bound settles a const argument that the body leaves open.
pub struct Buffer<const N: usize>;
pub trait Holds<const N: usize> {}
impl<const N: usize> Holds<N> for Buffer<N> {}

pub fn page() -> impl Holds<4096> {
    //           ^ hidden: Buffer<4096>
    Buffer
}
