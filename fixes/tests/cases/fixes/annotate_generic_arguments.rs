pub struct Verbose;
pub struct Compact;
pub trait Encode<Format> {}
impl<T> Encode<Verbose> for T {}
impl Encode<Compact> for u16 {}
fn emit<T: Encode<F>, F>(_value: T) {}

pub fn checksum(blocks: u16) -> impl Copy {
    if blocks == 0 {
        return 0u16;
    }
    emit(checksum(blocks - 1));
    blocks
}
