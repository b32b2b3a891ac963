//@ edition: 2021
// Data that lives for ever keeps `'static` when the opaque captures no lifetime.
pub fn greeting() -> impl Sized {
    //               ^ hidden: (&'static str, &'static [u8; 5], &'static u8)
    ("hello", b"bytes", &7u8)
}
