pub fn opaque() -> impl Sized {
    opaque()
}
