pub fn opaque<T>(is_done: bool) -> impl Sized {
    if !is_done {
        let _: u8 = opaque::<()>(true);
    }
    0u8
}
