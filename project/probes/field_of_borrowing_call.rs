pub fn opaque<'a>(text: &'a str, is_done: bool) -> impl Sized + 'a {
    if is_done {
        return (0u8,);
    }
    (opaque(text, true).0,)
}
