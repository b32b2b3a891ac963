//@ edition: 2021
// The arms of an `if` give different iterators.
pub fn walk(backwards: bool) -> impl Iterator<Item = u8> {
    if backwards { (0..9).rev() } else { 0..9 }
    //~ error E0308: `if` and `else` have incompatible types
}
