//@ edition: 2021
// An array pattern meets a recursive result once the hidden type is known.
pub fn corners(n: u8) -> impl Copy {
    //                   ^ hidden[next]: [u8; 4]
    if n == 0 {
        return [0u8; 4];
    }
    let [first, ..] = corners(n - 1);
    //~ error[old] E0529: expected an array or slice, found `impl Copy`
    [first; 4]
}
