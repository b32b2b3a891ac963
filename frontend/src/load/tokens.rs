//! A text's tokens, for what is decided before it is parsed.

use std::ops::Range;

use rustc_lexer::{FrontmatterAllowed, TokenKind};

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
