//! Finds the items of a file that exist only under `cfg(test)`. Analysing those needs a second copy of the crate, and
//! its dev-dependencies, so that is loaded only for a question about them.

use std::ops::Range;

use rustc_lexer::TokenKind;

use super::tokens::{Token, tokens};

/// Whether `offset` is in test code or, without one, whether any test code has an opaque type.
pub(super) fn is_asked_about(text: &str, offset: Option<usize>) -> bool {
    // This runs for each question, and most need no lexing.
    let first_item = text.find('#').filter(|&start| text[start..].contains("test"));
    if first_item.is_none_or(|start| offset.is_some_and(|offset| offset < start)) {
        return false;
    }
    let code: Vec<_> = tokens(text).filter(Token::is_code).collect();
    let words: Vec<_> = code.iter().map(|token| &text[token.range.clone()]).collect();
    let mut items = (0..code.len()).filter(|&at| marks_test(&words[at..])).map(|at| at..end_of_item(&code, at));
    items.any(|item| match offset {
        Some(offset) => (code[item.start].range.start..code[item.end - 1].range.end).contains(&offset),
        None => has_opaque(&words, item),
    })
}

fn marks_test(words: &[&str]) -> bool {
    matches!(
        words,
        ["#", "[", "test", "]", ..]
            | ["#", "[", _, ":", ":", "test", ..]
            | ["#", "[", "cfg", "(", "test", ")", ..]
            | ["#", "[", "cfg", "(", "all", "(", "test", ..]
    )
}

fn end_of_item(code: &[Token], start: usize) -> usize {
    let mut depth = 0_usize;
    let ends_item = |token: &Token| {
        depth = (depth + usize::from(token.opens())).saturating_sub(usize::from(token.closes()));
        depth == 0 && matches!(token.kind, TokenKind::CloseBrace | TokenKind::Semi)
    };
    code[start..].iter().position(ends_item).map_or(code.len(), |last| start + last + 1)
}

fn has_opaque(words: &[&str], item: Range<usize>) -> bool {
    let begins_item = |before: &str| matches!(before, "{" | "}" | ";" | "]" | "unsafe" | ":");
    words[item].windows(2).any(|pair| pair == ["async", "fn"] || pair[1] == "impl" && !begins_item(pair[0]))
}

#[cfg(test)]
mod tests {
    use super::is_asked_about;

    #[test]
    fn only_questions_about_test_code_need_it() {
        let plain = "fn a() -> impl Sized {}\n#[cfg(test)]\nmod tests { impl A for B {} fn c() { a(); } }\nfn d() {}";
        assert!(!is_asked_about(plain, None));
        assert!(is_asked_about(plain, plain.find("a();")));
        assert!(!is_asked_about(plain, plain.find("fn d")));
        assert!(is_asked_about("#[cfg(test)] fn a() -> impl Sized {}", None));
        assert!(is_asked_about("#[tokio::test] async fn a() {}", None));
    }
}
