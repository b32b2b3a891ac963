//@ edition: 2021
// The right operand of `*` is a recursive result, met before the hidden type is known.
pub fn factorial(n: u64) -> impl Copy {
    //                      ^ hidden[next]: u64
    if n > 1 {
        let _product: u64 = n * factorial(n - 1);
        //~ error[old] E0277: cannot multiply `u64` by `impl Copy`
    }
    n
}
