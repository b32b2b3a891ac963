trait Byte {}
impl Byte for u8 {}

fn take(_: impl Byte) {}

pub fn opaque(is_done: bool) -> impl Sized {
    if !is_done {
        take(opaque(true));
    }
    0u8
}
