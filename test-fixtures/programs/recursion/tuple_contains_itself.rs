//@ edition: 2021
// The hidden type is a pair that holds the opaque itself.
pub fn list(head: u8) -> impl Sized {
    //~ error[old] E0720: cannot resolve opaque type
    (head, list(head + 1))
    //~ error[next] E0308: mismatched types
}
