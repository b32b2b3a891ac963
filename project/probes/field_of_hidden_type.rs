pub fn opaque(is_done: bool) -> impl Sized {
    if is_done {
        return (0u8,);
    }
    (opaque(true).0,)
}
