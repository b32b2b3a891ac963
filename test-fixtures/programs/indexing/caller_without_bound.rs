//@ edition: 2021
// A caller indexes an opaque that hides a `Vec` but does not say so.
fn primes() -> impl IntoIterator<Item = u8> {
    vec![2, 3, 5]
}

pub fn smallest() -> u8 {
    primes()[0]
    //~ error E0608: cannot index into a value of type `impl IntoIterator<Item = u8>`
}
