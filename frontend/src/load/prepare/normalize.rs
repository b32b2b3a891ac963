//! Turns a file as it was saved into what rustc's lexer sees and rust-analyzer's parser knows.

use std::borrow::Cow;

use rustc_lexer::{LiteralKind, TokenKind};

use crate::load::tokens::tokens;

/// The parser does not know `final fn`, and no type depends on it. The word is reserved in every release.
const FINAL: &str = "final";

pub(super) fn normalized(given: &str) -> Cow<'_, str> {
    let mut text = as_lexed(given);
    let semicolons =
        Vec::from_iter(text.match_indices("macro_rules!").flat_map(|(at, _)| semicolons_of_jumps(&text, at)));
    semicolons.into_iter().for_each(|at| text.to_mut().replace_range(at..=at, " "));
    text
}

/// The last token of each rule of a macro that expands to `return ..;` alone, as `bail!` does in some crates. rustc takes
/// that for an expression too and the parser does not, and a jump means the same without it.
fn semicolons_of_jumps(text: &str, definition: usize) -> Vec<usize> {
    let (mut found, mut depth, mut is_jump, mut before) = (Vec::new(), 0, false, [("", 0); 2]);
    for token in tokens(&text[definition..]).filter(|token| token.is_code()) {
        let (word, at) = (&text[definition..][token.range.clone()], definition + token.range.start);
        match word {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth <= 1 => break,
            ")" | "]" | "}" => {
                found.extend((depth == 2 && is_jump && before[1].0 == ";").then_some(before[1].1));
                (depth, is_jump) = (depth - 1, is_jump && depth > 2);
            }
            "return" | "break" | "continue"
                if depth == 2 && before[0].0 == ">" && ["(", "[", "{"].contains(&before[1].0) =>
            {
                is_jump = true
            }
            _ => is_jump &= depth > 2 || before[1].0 != ";",
        }
        before = [before[1], (word, at)];
    }
    found
}

/// Blanks a byte order mark, a shebang and each [`FINAL`] qualifier, and takes the carriage return out of each CRLF.
fn as_lexed(given: &str) -> Cow<'_, str> {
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
    fn only_a_rule_that_is_one_jump_loses_its_semicolon() {
        let rules = |end: &str| {
            format!(
                "macro_rules! a {{ () => {{ return f({{ g(); }}){end} }}; (1) => {{ f(); }}; (2) => {{ return; f(); }} }} {{ return; }}"
            )
        };
        assert_eq!(normalized(&rules(";")), rules(" "));
    }

    #[test]
    fn nothing_moves() {
        let given = "\u{feff}final\r\n/* a */ fn b() { \"final fn\r\n\"; b\"\r\n\"; final }";
        assert_eq!(normalized(given), "         \n/* a */ fn b() { \"final fn\n \"; b\"\n\" ; final }");
    }
}
