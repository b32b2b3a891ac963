//@ edition: 2024
// A reference to a slice of references keeps both lifetimes.
pub fn each<'list, 'word>(words: &'list [&'word str]) -> impl Iterator<Item = &'word str> {
    //                                                   ^ hidden: Copied<Iter<'list, &'word str>>
    words.iter().copied()
}
