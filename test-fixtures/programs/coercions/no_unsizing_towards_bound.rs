//@ edition: 2021
// A reference to an array stays one: nothing asks for a slice.
pub fn vowels() -> impl IntoIterator<Item = &'static char> {
    //             ^ hidden: &'static [char; 3]
    &['a', 'e', 'i']
}
