pub fn both<'a, 'b>(a: &'a u8, b: &'b u8) -> impl Sized + use<'a> {
    (a, b)
}
