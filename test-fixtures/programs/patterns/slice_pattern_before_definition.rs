//@ edition: 2021
// An array pattern meets a recursive result before the hidden type is known.
pub fn corners(n: u8) -> impl Copy {
    if n > 0 {
        let [_first, ..] = corners(n - 1);
        //~ error[old] E0529: expected an array or slice, found `impl Copy`
        //~ error[next] E0282: type annotations needed
    }
    [n; 4]
}
