//@ edition: 2021
// An array's length is an associated constant, or a discriminant.
pub trait Digest {
    const BYTES: usize;
}
impl Digest for u8 {
    const BYTES: usize = 7;
}

pub enum Lanes {
    Four = 4,
}

pub fn buffers() -> impl Sized {
    //              ^ hidden: ([u8; 7], [u8; 8], [u8; 4])
    ([0u8; u8::BYTES], [0u8; <u8 as Digest>::BYTES + 1], [0u8; Lanes::Four as usize])
}
