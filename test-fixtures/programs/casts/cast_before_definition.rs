//@ edition: 2021
// A cast of a recursive result is checked late, by when the hidden type is known.
pub fn depth(n: u8) -> impl Copy {
    //                 ^ hidden[next]: u8
    if n > 0 {
        let _wide = depth(n - 1) as u64;
        //~ error[old] E0605: non-primitive cast: `impl Copy` as `u64`
    }
    n
}
