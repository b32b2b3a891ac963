//@ edition: 2021
// `!` is applied to a recursive result once the hidden type is known to be `bool`.
pub fn is_even(n: u8) -> impl Copy {
    //                   ^ hidden[next]: bool
    if n == 0 {
        return true;
    }
    !is_even(n - 1)
    //~ error[old] E0600: cannot apply unary operator `!` to type `impl Copy`
}
