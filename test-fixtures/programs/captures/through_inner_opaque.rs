//@ edition: 2021
// The hidden type is another opaque, which captures a lifetime that the outer one does not.
fn letters(word: &str) -> impl Iterator<Item = char> + '_ {
    word.chars()
}

pub fn initials(word: &str) -> impl Iterator<Item = char> {
    //~ error[next] E0700: hidden type for `impl Iterator<Item = char>` captures lifetime that does not appear in bounds
    letters(word).take(1)
    //~ error[old] E0700: hidden type for `impl Iterator<Item = char>` captures lifetime that does not appear in bounds
}
