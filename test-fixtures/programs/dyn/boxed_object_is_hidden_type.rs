//@ edition: 2021
// The arms are boxed as one trait object, which is the hidden type.
pub fn walk(backwards: bool) -> impl Iterator<Item = u8> {
    //                          ^ hidden: Box<(dyn Iterator<Item = u8> + 'static)>
    let steps: Box<dyn Iterator<Item = u8>> = if backwards { Box::new((0..9).rev()) } else { Box::new(0..9) };
    steps
}
