//@ edition: 2021
// An inherent method of the hidden type is called on a recursive result once that type is known.
pub fn banner(n: usize) -> impl Sized {
    //                     ^ hidden[next]: String
    if n == 0 {
        return String::new();
    }
    let width = banner(n - 1).len();
    //~ error[old] E0599: no method named `len` found for opaque type `impl Sized` in the current scope
    "=".repeat(width + 1)
}
