//@ edition: 2021
// A variable that holds another function's opaque cannot be given an adapter of itself.
fn naturals() -> impl Iterator<Item = u32> {
    2..100
}

pub fn sieve() -> usize {
    let mut candidates = naturals();
    for _ in 0..3 {
        candidates = candidates.skip(1);
        //~ error E0308: mismatched types
    }
    candidates.count()
}
