//@ edition: 2021
// `collect` is asked to build the returned opaque, which names no collection.
pub fn even_lengths(words: &[String]) -> impl IntoIterator<Item = usize> {
    words.iter().map(String::len).filter(|len| len % 2 == 0).collect()
    //~ error[old] E0283: type annotations needed
    //~ error[next] E0282: type annotations needed
}
