//! Turns a file as it was saved into what rustc's lexer sees and rust-analyzer's parser knows.

use std::borrow::Cow;

use rustc_lexer::{LiteralKind, TokenKind};

use crate::load::tokens::tokens;

/// The parser does not know `final fn`, and no type depends on it. The word is reserved in every release.
const FINAL: &str = "final";

/// Blanks a byte order mark, a shebang and each [`FINAL`] qualifier, and takes the carriage return out of each CRLF.
pub(super) fn normalized(given: &str) -> Cow<'_, str> {
    let after_mark = given.strip_prefix('\u{feff}').unwrap_or(given);
    let code = &after_mark[rustc_lexer::strip_shebang(after_mark).unwrap_or(0)..];
    // Most files need no lexing: `finally` is common, and the word alone is not.
    let is_whole_word = |(at, _): (usize, &str)| !code[at + FINAL.len()..].starts_with(char::is_alphanumeric);
    if code.len() == given.len() && !code.contains('\r') && !code.match_indices(FINAL).any(is_whole_word) {
        return Cow::Borrowed(given);
    }
    let (mut clean, mut final_before) = (" ".repeat(given.len() - code.len()), None);
    for token in tokens(code) {
        let text = &code[token.range.clone()];
        if token.is_code() {
            if let (Some(at), "fn" | "const" | "async" | "unsafe" | "extern") = (final_before, text) {
                clean.replace_range(at..at + FINAL.len(), &" ".repeat(FINAL.len()));
            }
            final_before = (text == FINAL).then_some(clean.len());
        }
        match token.kind {
            _ if !text.contains('\r') => clean += text,
            // The length of a byte string is part of its type, so the padding goes outside.
            TokenKind::Literal { kind: LiteralKind::ByteStr { .. } | LiteralKind::RawByteStr { .. }, .. } => {
                clean += &text.replace("\r\n", "\n");
                clean += &" ".repeat(text.matches("\r\n").count());
            }
            // A backslash may come before the line break, so the padding goes after it.
            TokenKind::Literal { .. } => clean += &text.replace("\r\n", "\n "),
            _ => clean += &text.replace('\r', " "),
        }
    }
    Cow::Owned(clean)
}

#[cfg(test)]
mod tests {
    use super::normalized;

    #[test]
    fn nothing_moves() {
        let given = "\u{feff}final\r\n/* a */ fn b() { \"final fn\r\n\"; b\"\r\n\"; final }";
        assert_eq!(normalized(given), "         \n/* a */ fn b() { \"final fn\n \"; b\"\n\" ; final }");
    }
}
