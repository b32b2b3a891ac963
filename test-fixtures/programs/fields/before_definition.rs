//@ edition: 2021
// A tuple field is read from a recursive result before the hidden type is known.
pub fn fibonacci(n: u8) -> impl Copy {
    if n > 0 {
        let _older: u64 = fibonacci(n - 1).0;
        //~ error[old] E0609: no field `0` on type `impl Copy`
        //~ error[next] E0282: type annotations needed
    }
    (0u64, 1u64)
}
