//@ edition: 2021
// A recursive result is indexed once its hidden type is known, with no `Index` bound.
pub fn history(n: usize) -> impl Sized {
    //                      ^ hidden[next]: Vec<u8>
    if n == 0 {
        return vec![1u8];
    }
    let first = history(n - 1)[0];
    //~ error[old] E0608: cannot index into a value of type `impl Sized`
    vec![first, 2]
}
