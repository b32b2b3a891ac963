//@ edition: 2024
// The inner opaque captures a lifetime that it does not use, and the outer `use<>` rejects it.
fn positions(word: &str) -> impl Iterator<Item = usize> {
    0..word.len()
}

pub fn later_positions(word: &str) -> impl Iterator<Item = usize> + use<> {
    //~ error[next] E0700: hidden type for `impl Iterator<Item = usize>` captures lifetime that does not appear in bounds
    positions(word).skip(1)
    //~ error[old] E0700: hidden type for `impl Iterator<Item = usize>` captures lifetime that does not appear in bounds
}
