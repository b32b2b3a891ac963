//@ edition: 2021
// A recursive result is cast to a wider integer, which only its hidden type allows.
pub fn depth(n: u8) -> impl Copy {
    //                 ^ hidden[next]: u8
    if n == 0 {
        return 0u8;
    }
    let _wide = depth(n - 1) as u64;
    //~ error[old] E0605: non-primitive cast: `impl Copy` as `u64`
    n
}
