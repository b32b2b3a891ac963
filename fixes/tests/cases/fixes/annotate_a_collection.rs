pub fn lengths(words: &[String]) -> impl IntoIterator<Item = usize> {
    words.iter().map(String::len).collect()
}
