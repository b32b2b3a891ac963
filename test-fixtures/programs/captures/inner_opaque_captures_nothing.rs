//@ edition: 2021
// The inner opaque captures no lifetime, so the outer one need not either.
fn positions(word: &str) -> impl Iterator<Item = usize> {
    //                      ^ hidden: Range<usize>
    0..word.len()
}

pub fn later_positions(word: &str) -> impl Iterator<Item = usize> {
    //                                ^ hidden: Skip<impl Iterator<Item = usize>>
    positions(word).skip(1)
}
