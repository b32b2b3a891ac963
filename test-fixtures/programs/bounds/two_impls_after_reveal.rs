//@ edition: 2021
// A blanket impl and an impl for the hidden type both apply once the opaque is revealed, so the trait's parameter is no longer unique.
pub struct Verbose;
pub struct Compact;

pub trait Encode<Format> {}
impl<T> Encode<Verbose> for T {}
impl Encode<Compact> for u16 {}

fn emit<T: Encode<F>, F>(_value: T) {}

pub fn checksum(blocks: u16) -> impl Copy {
    //                          ^ hidden[old]: u16
    if blocks == 0 {
        return 0xffff_u16;
    }
    emit(checksum(blocks - 1));
    //~ error[next] E0283: type annotations needed
    blocks.rotate_left(3)
}
