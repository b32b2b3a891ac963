fn send(_: impl Send) {}

pub fn opaque(is_done: bool) -> impl Sized {
    if !is_done {
        send(opaque(true));
    }
    0u8
}
