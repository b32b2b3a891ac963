//! The identifiers of a text, found without parsing it.

/// Each identifier of the wanted lines and its offset, less those in a line of comment.
pub(crate) fn words(text: &str, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let code = text.lines().filter(move |line| !line.trim_start().starts_with("//") && is_wanted(line));
    code.flat_map(|line| line.split(|c: char| c != '_' && !c.is_alphanumeric()))
        .map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}
