//! Turns a file as it was saved into what rustc's lexer sees, without moving any token.

use std::borrow::Cow;
use std::ops::Range;

use rustc_lexer::{FrontmatterAllowed, LiteralKind, TokenKind};

/// Blanks a byte order mark and a shebang, and takes the carriage return out of each CRLF.
pub(super) fn cleaned(given: &str) -> Cow<'_, str> {
    let after_mark = given.strip_prefix('\u{feff}').unwrap_or(given);
    let code = &after_mark[rustc_lexer::strip_shebang(after_mark).unwrap_or(0)..];
    if code.len() == given.len() && !code.contains('\r') {
        return Cow::Borrowed(given);
    }
    let mut clean = " ".repeat(given.len() - code.len());
    for token in tokens(code) {
        let text = &code[token.range.clone()];
        match token.kind {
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

/// Blanks the keyword of a `final fn`, which rust-analyzer's parser does not know and no type depends on. It is
/// reserved in every release, so this changes no other program.
pub(super) fn without_final(mut text: Cow<'_, str>) -> Cow<'_, str> {
    const KEYWORD: &str = "final";
    let word = |token: &Token| &text[token.range.clone()];
    let is_qualifier = |pair: &&[Token]| {
        word(&pair[0]) == KEYWORD && matches!(word(&pair[1]), "fn" | "const" | "async" | "unsafe" | "extern")
    };
    // Most files need no lexing: `finally` is common, and the word alone is not.
    let is_whole_word = |(at, _): (usize, &str)| !text[at + KEYWORD.len()..].starts_with(char::is_alphanumeric);
    let code = text.match_indices(KEYWORD).any(is_whole_word).then(|| tokens(&text).filter(Token::is_code));
    let code = Vec::from_iter(code.into_iter().flatten());
    for keyword in Vec::from_iter(code.windows(2).filter(is_qualifier).map(|pair| pair[0].range.clone())) {
        text.to_mut().replace_range(keyword, &" ".repeat(KEYWORD.len()));
    }
    text
}

/// Blanks all but the first line of a function's documentation. A file is parsed again after each edit, and those lines
/// are much of it.
pub(super) fn with_short_function_docs(text: &str, tokens: &[Token]) -> String {
    const BEFORE_NAME: [&str; 10] =
        ["pub", "(", ")", "crate", "super", "const", "async", "unsafe", "extern", "default"];
    let mut words = tokens.iter().filter(|token| token.kind != TokenKind::Whitespace).peekable();
    let mut short = text.as_bytes().to_vec();
    while let Some(first) = words.find(|token| token.is_doc()) {
        let later_lines = Vec::from_iter(std::iter::from_fn(|| words.next_if(|token| token.kind == first.kind)));
        let mut ahead = words.clone().map(|token| &text[token.range.clone()]);
        if ahead.find(|word| !BEFORE_NAME.contains(word)) == Some("fn") {
            // The line breaks stay, for `line!()`.
            let single = later_lines.iter().filter(|line| matches!(line.kind, TokenKind::LineComment { .. }));
            single.for_each(|line| short[line.range.clone()].fill(b' '));
        }
    }
    String::from_utf8(short).expect("only whole tokens are blanked")
}

/// Whether two texts differ at most in plain comments, and in how much white space parts their tokens.
pub(crate) fn have_same_tokens(one: &str, other: &str) -> bool {
    /// Each with whether it touches the one before, since `< <` is not `<<`.
    fn significant(text: &str) -> impl Iterator<Item = (&str, bool)> {
        let kept = tokens(text).filter(|token| token.is_code() || token.is_doc());
        kept.scan(None, |end, Token { range, .. }| {
            Some((&text[range.clone()], end.replace(range.end) == Some(range.start)))
        })
    }
    significant(one).eq(significant(other))
}

#[derive(Clone)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) range: Range<usize>,
}

impl Token {
    pub(super) fn is_comment(&self) -> bool {
        matches!(self.kind, TokenKind::LineComment { .. } | TokenKind::BlockComment { .. })
    }

    pub(super) fn is_doc(&self) -> bool {
        use TokenKind::{BlockComment, LineComment};
        matches!(self.kind, LineComment { doc_style: Some(_) } | BlockComment { doc_style: Some(_), .. })
    }

    pub(super) fn is_code(&self) -> bool {
        self.kind != TokenKind::Whitespace && !self.is_comment()
    }

    pub(super) fn opens(&self) -> bool {
        matches!(self.kind, TokenKind::OpenParen | TokenKind::OpenBracket | TokenKind::OpenBrace)
    }

    pub(super) fn closes(&self) -> bool {
        matches!(self.kind, TokenKind::CloseParen | TokenKind::CloseBracket | TokenKind::CloseBrace)
    }
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    rustc_lexer::tokenize(text, FrontmatterAllowed::No).scan(0, |end, token| {
        let start = std::mem::replace(end, *end + token.len as usize);
        Some(Token { kind: token.kind, range: start..*end })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_later_lines_about_a_function_are_blanked() {
        let text = "//! a\n/// b\n/// é\npub(crate) fn f() {}\n/// c\n/// d\nstruct S;";
        let short = with_short_function_docs(text, &Vec::from_iter(tokens(text)));
        assert_eq!(short, text.replace("/// é", "      "));
    }
}
