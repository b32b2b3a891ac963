//@ edition: 2021
// A pattern says that the hidden type is a pair, and the body returns a triple.
pub fn colour(shade: u8) -> impl Copy {
    if shade > 0 {
        let (_, _) = colour(0);
    }
    (shade, shade, shade)
    //~ error E0308: mismatched types
}
