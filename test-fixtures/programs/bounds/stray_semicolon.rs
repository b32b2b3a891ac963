//@ edition: 2021
// A semicolon makes the hidden type `()`, which misses the bound.
pub fn squares() -> impl Iterator<Item = u32> {
    //~ error E0277: `()` is not an iterator
    (1..5).map(|n: u32| n * n);
}
