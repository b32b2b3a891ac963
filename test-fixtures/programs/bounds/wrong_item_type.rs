//@ edition: 2021
// The hidden type is an iterator, but over the wrong items.
pub fn letters(word: &'static str) -> impl Iterator<Item = u8> {
    //~ error[old] E0271: expected `Chars<'_>` to be an iterator that yields `u8`, but it yields `char`
    //~ error[next] E0271: type mismatch resolving `char == u8`
    word.chars()
    //~ error[next] E0271: type mismatch resolving `char == u8`
}
