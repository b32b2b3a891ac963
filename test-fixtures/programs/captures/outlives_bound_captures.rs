//@ edition: 2021
// `+ '_` captures the lifetime that the hidden type needs.
pub fn letters(word: &str) -> impl Iterator<Item = char> + '_ {
    //                        ^ hidden: Rev<Chars<'_>>
    word.chars().rev()
}
