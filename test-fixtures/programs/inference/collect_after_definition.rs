//@ edition: 2021
// `collect` builds the hidden type that an earlier `return` has fixed.
pub fn lengths(words: &[String]) -> impl IntoIterator<Item = usize> {
    //                              ^ hidden: Vec<usize>
    if words.is_empty() {
        return Vec::new();
    }
    words.iter().map(String::len).collect()
}
