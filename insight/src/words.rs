//! The identifiers of a text, found without parsing it. Those in a line of comment are left out.

/// Each with its offset.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let code = text.lines().filter(|line| !is_comment(line));
    code.flat_map(|line| line.split(|c| !is_in_a_word(c)))
        .filter(|word| !word.is_empty())
        .map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// The offsets of one word. Much quicker than looking through all [`words`].
pub(crate) fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> {
    memchr::memmem::find_iter(text.as_bytes(), word).take_while(|_| !word.is_empty()).filter(move |&start| {
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        let line = || &text[before.rfind('\n').map_or(0, |newline| newline + 1)..];
        !before.ends_with(is_in_a_word) && !after.starts_with(is_in_a_word) && !is_comment(line())
    })
}

fn is_in_a_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with("//")
}
