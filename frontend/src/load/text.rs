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

#[derive(Clone)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) range: Range<usize>,
}

impl Token {
    pub(super) fn is_comment(&self) -> bool {
        matches!(self.kind, TokenKind::LineComment { .. } | TokenKind::BlockComment { .. })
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
