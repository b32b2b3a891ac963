//@ edition: 2021
//@ rules: 2023
// Proving the item bounds settles the hidden type's element.
pub fn nothing() -> impl Iterator<Item = u8> {
    std::iter::empty()
}
