//@ edition: 2021
// An inherent method of the hidden type is called on a recursive result before that type is known.
pub fn banner(n: usize) -> impl Sized {
    let width = if n == 0 { 0 } else { banner(n - 1).len() };
    //~ error[old] E0599: no method named `len` found for opaque type `impl Sized` in the current scope
    //~ error[next] E0599: no method named `len` found for type `_` in the current scope
    "=".repeat(width + 1)
}
