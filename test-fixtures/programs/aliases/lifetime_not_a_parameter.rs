//@ edition: 2021
// The hidden type borrows for a lifetime that the alias does not have.
#![feature(type_alias_impl_trait)]

pub type Letters = impl Iterator<Item = char>;

#[define_opaque(Letters)]
pub fn letters(word: &str) -> Letters {
    //~ error[next] E0700: hidden type for `Letters` captures lifetime that does not appear in bounds
    word.chars()
    //~ error[old] E0700: hidden type for `Letters` captures lifetime that does not appear in bounds
}
