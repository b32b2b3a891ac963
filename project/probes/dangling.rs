//! Every borrow checker rejects this. A compiler that does not has stopped early.

pub fn dangling() -> impl Sized {
    let local = 0u8;
    &local
}
