//! Keeps a brace or a quote that is still open from swallowing the rest of its file.
//!
//! Until it is closed, only the layout tells where items end. The one that does not close is emptied, and the others
//! stay as they are, where they are. This needs no earlier text, so a file that is opened half typed is read the same.

use std::borrow::Cow;
use std::ops::Range;

use rustc_lexer::{LiteralKind, TokenKind};

use crate::load::tokens::{Token, tokens};

/// Stands in an emptied body, which is then a syntax error and has no known type.
const ERROR: &[u8] = b"@";
/// Stands for an impl that is left out. As it does not expand, no missing impl is taken for an error.
const UNKNOWN_ITEMS: &[u8] = b"_m!{}";
/// Each item that does not close as it is laid out is read to the end of the file, so a file with more of them is left as it is.
const MOST_BROKEN_ITEMS: usize = 256;

pub(super) fn contained<'t>(text: &'t str, tokens: &[Token]) -> Cow<'t, str> {
    if is_closed(tokens.iter().cloned()) {
        return Cow::Borrowed(text);
    }
    let mut repair = Repair { text, output: text.as_bytes().to_vec(), broken_items: 0 };
    repair.items(0..text.len());
    match String::from_utf8(repair.output) {
        Ok(output) if repair.broken_items <= MOST_BROKEN_ITEMS => Cow::Owned(output),
        _ => Cow::Borrowed(text),
    }
}

struct Repair<'t> {
    text: &'t str,
    output: Vec<u8>,
    broken_items: usize,
}

impl Repair<'_> {
    fn items(&mut self, list: Range<usize>) {
        let mut at = list.start;
        while let Some(first) = tokens(&self.text[at..list.end]).find(Token::is_code) {
            let start = at + first.range.start;
            let laid_out = start..self.end_by_layout(start, list.end);
            at = laid_out.end;
            if is_closed(tokens(&self.text[laid_out.clone()])) {
                continue;
            }
            self.broken_items += 1;
            if self.broken_items > MOST_BROKEN_ITEMS {
                return;
            }
            // An item whose lines are not indented as usual closes further down.
            match end_by_braces(&self.text[start..list.end]).filter(|_| !self.ends_in_own_brace(&laid_out)) {
                Some(length) => at = start + length,
                None => self.close(laid_out),
            }
        }
    }

    /// After the last brace that is indented as the item is, or else before the next item that is no deeper.
    fn end_by_layout(&self, start: usize, limit: usize) -> usize {
        let depth = self.indentation_at(start);
        let (mut end, mut after_brace) = (start, None);
        for line in self.text[start..limit].split_inclusive('\n') {
            let (indentation, code) = (line.len() - line.trim_start().len(), line.trim());
            if end > start && indentation <= depth && begins_item(code) {
                break;
            }
            end += line.len();
            after_brace = (indentation == depth && matches!(code, "}" | "};")).then_some(end).or(after_brace);
        }
        after_brace.unwrap_or(end)
    }

    fn ends_in_own_brace(&self, item: &Range<usize>) -> bool {
        let text = self.text[item.clone()].trim_end().trim_end_matches(';');
        let last = item.start + text.len().saturating_sub(1);
        text.ends_with('}') && self.indentation_at(last) == self.indentation_at(item.start)
    }

    fn indentation_at(&self, offset: usize) -> usize {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |line_break| line_break + 1)..];
        line.len() - line.trim_start_matches([' ', '\t']).len()
    }

    fn close(&mut self, item: Range<usize>) {
        let text = &self.text[item.clone()];
        let code: Vec<_> = tokens(text).filter(Token::is_code).take_while(|token| !is_unterminated(token)).collect();
        let brace = code.iter().position(|token| token.kind == TokenKind::OpenBrace);
        let header = &code[..brace.unwrap_or(code.len())];
        let keyword =
            header.iter().map(|it| &text[it.range.clone()]).find(|it| matches!(*it, "fn" | "impl" | "trait" | "mod"));
        let is_whole = header.iter().filter(|it| it.opens()).count() == header.iter().filter(|it| it.closes()).count();
        let inside = brace.filter(|_| is_whole).map(|brace| item.start + code[brace].range.end);

        let trimmed_end = item.start + text.trim_end().len();
        let has_closer = self.ends_in_own_brace(&item) && text.trim_end().ends_with('}');
        // Without a closer of its own, the item gives up its last line break for one.
        let closer =
            if has_closer { Some(trimmed_end - 1) } else { Some(item.end - 1).filter(|&at| at >= trimmed_end) };
        match (keyword, inside.zip(closer).filter(|(inside, closer)| inside <= closer)) {
            (Some("fn"), Some((inside, closer))) if inside < closer => {
                self.replace(inside..closer, ERROR);
                self.output[closer] = b'}';
            }
            (Some("impl" | "trait" | "mod"), Some((inside, closer))) => {
                self.items(inside..closer);
                self.output[closer] = b'}';
            }
            (Some("impl" | "mod"), None) => self.replace(item, UNKNOWN_ITEMS),
            _ => self.replace(item, b""),
        }
    }

    fn replace(&mut self, range: Range<usize>, marker: &[u8]) {
        let bytes = &mut self.output[range];
        bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        if let Some(start) = bytes.get_mut(..marker.len()) {
            start.copy_from_slice(marker);
        }
    }
}

fn is_closed(mut tokens: impl Iterator<Item = Token>) -> bool {
    tokens.try_fold(0, depth_after) == Some(0)
}

/// The length of `text` up to where its first brace is closed.
fn end_by_braces(text: &str) -> Option<usize> {
    let mut depth = 0;
    for token in tokens(text) {
        depth = depth_after(depth, token.clone())?;
        if depth == 0 && token.kind == TokenKind::CloseBrace {
            return Some(token.range.end);
        }
    }
    None
}

/// `None` if the token is a brace too many, or never ends.
fn depth_after(depth: usize, token: Token) -> Option<usize> {
    match token.kind {
        TokenKind::OpenBrace => Some(depth + 1),
        TokenKind::CloseBrace => depth.checked_sub(1),
        _ => (!is_unterminated(&token)).then_some(depth),
    }
}

fn is_unterminated(token: &Token) -> bool {
    use LiteralKind::*;
    match token.kind {
        TokenKind::BlockComment { terminated, .. } => !terminated,
        TokenKind::Literal { kind: Str { terminated } | ByteStr { terminated } | CStr { terminated }, .. } => {
            !terminated
        }
        TokenKind::Literal { kind: RawStr { n_hashes } | RawByteStr { n_hashes } | RawCStr { n_hashes }, .. } => {
            n_hashes.is_none()
        }
        _ => false,
    }
}

fn begins_item(line: &str) -> bool {
    const KEYWORDS: [&str; 15] = [
        "async",
        "const",
        "enum",
        "extern",
        "fn",
        "impl",
        "macro_rules",
        "mod",
        "pub",
        "static",
        "struct",
        "trait",
        "type",
        "unsafe",
        "use",
    ];
    let word = line.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default();
    KEYWORDS.contains(&word) || line.starts_with("#[") || line.starts_with("///")
}

#[cfg(test)]
mod tests {
    use super::{contained, tokens};

    #[track_caller]
    fn check(text: &str, expected: &str) {
        let output = contained(text, &Vec::from_iter(tokens(text)));
        assert_eq!(output.len(), text.len());
        assert_eq!(output.split_whitespace().collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn only_the_item_that_does_not_close_is_emptied() {
        check("fn a() { match x { }\nfn b() { 1 }", "fn a() {@ } fn b() { 1 }");
        check("fn a() {\n    \"é\n}\nfn b() { \"}\" }\n", "fn a() {@ } fn b() { \"}\" }");
        check("fn a() {\n    if x\n    }\n}\nm! {}\n", "fn a() {@ } m! {}");
        check("impl A {\n  fn a() {\n    S {\n  }\n  fn b() {}\n}\n", "impl A { fn a() {@ } fn b() {} }");
    }

    #[test]
    fn an_item_that_has_no_closer_yet_gets_one_or_is_left_out() {
        check("fn a() {\n\nfn b() {}", "fn a() {@}fn b() {}");
        check("impl A for B {\nstruct B;", "impl A for B {}struct B;");
        check("struct A {\n    a: u8,\nstruct B;", "struct B;");
        check("impl A<(u8 for B {\nstruct B;", "_m!{} struct B;");
    }
}
