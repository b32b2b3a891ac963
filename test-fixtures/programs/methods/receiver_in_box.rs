//@ edition: 2021
// The receiver is a box around a recursive result whose hidden type is not yet known.
pub fn ticks(n: u8) -> impl Iterator<Item = u8> {
    //                 ^ hidden: Range<u8>
    if n > 0 {
        let mut boxed = Box::new(ticks(n - 1));
        boxed.next();
    }
    0..n
}
