//! Blanks the parts of a library's source that no answer depends on, so that they are never parsed or expanded:
//! comments, documentation, test modules, tables of data, and the bodies of functions that are not `const` and can
//! have neither an opaque type nor an impl.
//!
//! Nothing moves, so offsets hold for the file on disk. What a macro may match on is left as it is.

use std::iter;
use std::ops::Range;

use rustc_lexer::TokenKind::{self, *};

use crate::load::body_scan::Scan;
use crate::load::origin::Origin;
use crate::load::tokens::{Token, tokens};

/// Stands for a body. It does not resolve, so if a macro gives the function an opaque after all, that is unknown.
const SKIPPED_BODY: &[u8] = b"__skipped";
/// A value with this many tokens is a table.
const TABLE_TOKENS: usize = 64;
/// A macro may match on a body in its input that is shorter than this, and blanking it would save little.
const MATCHED_BODY_TOKENS: usize = 16;

pub(super) fn skim(text: &str, origin: Origin) -> String {
    let mut output = text.as_bytes().to_vec();
    let mut tokens: Vec<_> = tokens(text).filter(|token| token.kind != Whitespace).collect();
    tokens.extract_if(.., |token| token.is_comment() && !token.is_doc()).for_each(|it| output[it.range].fill(b' '));
    let mut skimmer = Skimmer {
        text,
        closers: closers(&tokens),
        tokens,
        output,
        proc_macros_read_docs: origin != Origin::Std,
        bodies_may_have_impls: origin != Origin::Std,
        any_body_may_define: false,
        is_next_macro_exported: false,
    };
    skimmer.any_body_may_define = skimmer.mentions_opaque_alias();
    skimmer.skim_group(0..skimmer.tokens.len(), Brackets::default());
    String::from_utf8(skimmer.output).expect("only whole tokens are blanked")
}

struct Skimmer<'t> {
    text: &'t str,
    tokens: Vec<Token>,
    /// For each opening bracket the index of its closing one, and for any other token its own.
    closers: Vec<usize>,
    output: Vec<u8>,
    proc_macros_read_docs: bool,
    bodies_may_have_impls: bool,
    any_body_may_define: bool,
    is_next_macro_exported: bool,
}

/// What a pair of brackets is, or is in.
#[derive(Clone, Copy, Default)]
struct Brackets {
    depth: usize,
    in_macro_call: bool,
    is_macro_call: bool,
    /// `$(..)*`, which must keep the variables that it repeats.
    is_repetition: bool,
    /// The rules of a macro, where only what follows `=>` is code.
    is_rules: bool,
    /// What such a macro writes is part of the crate that calls it, and is checked there.
    in_exported_macro: bool,
}

impl Skimmer<'_> {
    const MAX_DEPTH: usize = 64;

    fn skim_group(&mut self, group: Range<usize>, brackets: Brackets) {
        let mut at = group.start;
        while at < group.end {
            let close = self.closers[at];
            at = 1 + match self.kind(at) {
                _ if self.tokens[at].is_doc() => self.skim_docs(at, brackets),
                Pound => self.skim_attribute(at, brackets),
                Ident if self.word(at) == "fn" => self.skim_function(at, group.end, brackets),
                Ident if matches!(self.word(at), "const" | "static") => self.skim_table(at, group.end, brackets),
                _ if close > at => {
                    if let Some(inner) = self.brackets_inside(at, brackets) {
                        self.skim_group(at + 1..close, inner);
                    }
                    close
                }
                _ => at,
            };
        }
    }

    /// `None` for what is to be left alone.
    fn brackets_inside(&mut self, open: usize, outer: Brackets) -> Option<Brackets> {
        let is_exported = std::mem::take(&mut self.is_next_macro_exported);
        let before = |distance: usize| open.checked_sub(distance).map_or("", |at| self.word(at));
        let is_matcher = outer.is_rules && before(1) != ">" || before(2) == "macro" && self.kind(open) == OpenParen;
        let is_macro_call = before(1) == "!" && open >= 2 && self.kind(open - 2) == Ident;
        (!is_matcher && outer.depth < Self::MAX_DEPTH).then_some(Brackets {
            depth: outer.depth + 1,
            in_macro_call: outer.in_macro_call || is_macro_call,
            is_macro_call,
            is_repetition: before(1) == "$",
            is_rules: before(3) == "macro_rules" || before(4) == "macro_rules" || before(2) == "macro",
            in_exported_macro: outer.in_exported_macro || is_exported || [before(3), before(2)] == ["pub", "macro"],
        })
    }

    /// A macro may require documentation, so the first line of it stays wherever one could see it.
    fn skim_docs(&mut self, at: usize, brackets: Brackets) -> usize {
        let begins_docs = at == 0 || self.kind(at - 1) != self.kind(at);
        if !(begins_docs && (brackets.in_macro_call || self.proc_macros_read_docs)) {
            self.blank(at, at);
        }
        at
    }

    fn skim_attribute(&mut self, pound: usize, brackets: Brackets) -> usize {
        let open = pound + 1 + usize::from(self.word(pound + 1) == "!");
        if self.kind(open) != OpenBracket {
            return pound;
        }
        let close = self.closers[open];
        self.is_next_macro_exported |= self.word(open + 1) == "macro_export";
        let holds_variable = (open..close).any(|at| self.kind(at) == Dollar);
        if brackets.in_macro_call || brackets.is_repetition && (holds_variable || self.proc_macros_read_docs) {
            return close;
        }
        let is_idle = match self.word(open + 1) {
            "stable" | "rustc_const_stable" | "rustc_const_unstable" | "rustc_diagnostic_item" => true,
            "rustc_on_unimplemented" => true,
            "allow" | "cold" | "expect" | "inline" | "must_use" | "track_caller" => true,
            "doc" => !self.proc_macros_read_docs,
            _ => false,
        };
        if is_idle {
            self.blank(pound, close);
        } else if self.reads(open + 1, &["cfg", "(", "test", ")", "]", "mod"]) && self.kind(close + 3) == OpenBrace {
            // The module stays, empty, for any other attributes that it has.
            let end = self.closers[close + 3];
            if end > close + 4 {
                self.blank(close + 4, end - 1);
            }
            return end;
        }
        close
    }

    fn skim_function(&mut self, keyword: usize, end: usize, brackets: Brackets) -> usize {
        let has_name = matches!(self.kind(keyword + 1), Ident | RawIdent | Dollar);
        let is_needed = self.any_body_may_define || brackets.is_macro_call || brackets.in_exported_macro;
        if !has_name || is_needed || self.may_be_const_or_async(keyword) {
            return keyword;
        }
        let Some(open) = self.body_without_opaque(keyword, end) else { return keyword };
        let close = self.closers[open];
        let inside = self.tokens[open].range.end..self.tokens[close].range.start;
        let may_hold_repeated_variable = brackets.is_repetition && self.kind(keyword + 1) != Dollar;
        let is_short =
            inside.len() < SKIPPED_BODY.len() || brackets.in_macro_call && close - open < MATCHED_BODY_TOKENS;
        if may_hold_repeated_variable || is_short || self.may_have_impl(open..close) {
            return keyword;
        }
        self.skip(inside);
        close
    }

    /// No type depends on the value of a static, or of a constant that is long enough to be a table.
    fn skim_table(&mut self, keyword: usize, end: usize, brackets: Brackets) -> usize {
        let is_item =
            self.kind(keyword + 1) == Ident && self.kind(keyword + 2) == Colon && self.kind(keyword + 3) != Colon;
        let is_needed = self.any_body_may_define || brackets.in_macro_call || brackets.in_exported_macro;
        if !is_item || is_needed || keyword > 0 && matches!(self.kind(keyword - 1), Lt | Comma | Star) {
            return keyword;
        }
        let mut outer = iter::successors(Some(keyword), |&at| Some(self.closers[at] + 1)).take_while(|&at| at < end);
        let equals = outer.find(|&at| matches!(self.kind(at), Eq | Semi)).filter(|&at| self.kind(at) == Eq);
        let Some((equals, semicolon)) = equals.zip(outer.find(|&at| self.kind(at) == Semi)) else { return keyword };
        let value = self.tokens[equals].range.end..self.tokens[semicolon].range.start;
        let is_data = |at: usize| !matches!(self.word(at), "impl" | "fn" | "$" | "=" | ">");
        // A number may be the length of an array.
        let is_number = equals == keyword + 4 && self.word(keyword) == "const";
        if is_number
            || semicolon - equals < TABLE_TOKENS
            || !(equals + 1..semicolon).all(is_data)
            || self.may_have_impl(equals + 1..semicolon)
        {
            return keyword;
        }
        self.skip(value);
        semicolon
    }

    fn may_have_impl(&self, code: Range<usize>) -> bool {
        let words = code.filter(|&at| !self.tokens[at].is_doc()).map(|at| self.word(at));
        self.bodies_may_have_impls && !Scan::of(&Vec::from_iter(words)).is_empty()
    }

    fn skip(&mut self, code: Range<usize>) {
        self.output[code.clone()].fill(b' ');
        self.output[code][..SKIPPED_BODY.len()].copy_from_slice(SKIPPED_BODY);
    }

    fn may_be_const_or_async(&self, keyword: usize) -> bool {
        let is_qualifier = |&at: &usize| matches!(self.word(at), "unsafe" | "extern") || self.is_literal(at);
        let Some(before) = (0..keyword).rev().find(|at| !is_qualifier(at)) else { return false };
        let is_variable = before > 0 && self.kind(before - 1) == Dollar && self.word(before) != "vis";
        is_variable || matches!(self.word(before), "const" | "async" | "gen" | "?" | "*" | "+")
    }

    /// The opening brace of a function's body, unless its return type has an `impl` or a macro that may make one.
    fn body_without_opaque(&self, keyword: usize, end: usize) -> Option<usize> {
        let (mut at, mut angles, mut arrow) = (keyword, 0_usize, None);
        while at < end {
            match self.kind(at) {
                Semi => return None,
                Lt => angles += 1,
                Gt if self.kind(at - 1) == Minus => arrow = arrow.or(Some(at).filter(|_| angles == 0)),
                Gt => angles = angles.checked_sub(1)?,
                // A body that a macro fills in, as in `fn f() $body`, is followed by some other item.
                Ident if at > keyword && self.word(at) == "fn" && self.kind(at + 1) != OpenParen => return None,
                Ident if matches!(self.word(at), "struct" | "enum" | "union" | "trait" | "mod") => return None,
                Ident if self.word(at) == "impl" && angles == 0 => return None,
                // `${concat(..)}` makes a name.
                OpenBrace if angles == 0 && self.kind(at - 1) != Dollar => {
                    let is_opaque =
                        |at: usize| self.word(at) == "impl" || self.kind(at) == Bang && self.kind(at - 1) == Ident;
                    let is_macro_call = self.kind(at - 1) == Bang && self.kind(at - 2) == Ident;
                    let is_plain = !is_macro_call && !arrow.is_some_and(|arrow| (arrow..at).any(is_opaque));
                    return (is_plain && self.closers[at] > at).then_some(at);
                }
                _ => {}
            }
            at = self.closers[at] + 1;
        }
        None
    }

    fn mentions_opaque_alias(&self) -> bool {
        let is_opaque_alias = |at: usize| {
            let rest =
                (at..self.tokens.len()).take_while(|&at| !matches!(self.kind(at), Semi | OpenBrace | CloseBrace));
            self.word(at) == "type" && rest.skip_while(|&at| self.kind(at) != Eq).any(|at| self.word(at) == "impl")
        };
        (0..self.tokens.len()).any(|at| self.word(at) == "define_opaque" || is_opaque_alias(at))
    }

    fn blank(&mut self, first: usize, last: usize) {
        self.output[self.tokens[first].range.start..self.tokens[last].range.end].fill(b' ');
    }

    fn kind(&self, at: usize) -> TokenKind {
        self.tokens.get(at).map_or(Eof, |token| token.kind)
    }

    fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &self.text[token.range.clone()])
    }

    fn is_literal(&self, at: usize) -> bool {
        matches!(self.kind(at), Literal { .. })
    }

    fn reads(&self, at: usize, words: &[&str]) -> bool {
        (at..).zip(words).all(|(at, word)| self.word(at) == *word)
    }
}

fn closers(tokens: &[Token]) -> Vec<usize> {
    let mut closers: Vec<_> = (0..tokens.len()).collect();
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if token.opens() {
            open.push(at);
        } else if token.closes()
            && let Some(opener) = open.pop()
        {
            closers[opener] = at;
        }
    }
    closers
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skimmed(text: &str) -> String {
        let output = skim(text, Origin::Dependency);
        assert_eq!(output.len(), text.len());
        output.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn only_bodies_that_may_define_an_opaque_stay() {
        assert_eq!(skimmed("fn a() -> u8 { 1 + 2 + 3 + 4 }"), "fn a() -> u8 {__skipped }");
        for kept in ["fn a() -> impl Sized { 1 + 2 + 3 + 4 }", "async fn a() { 1 + 2 + 3 + 4; }"] {
            assert_eq!(skimmed(kept), kept);
        }
    }

    #[test]
    fn a_body_stays_if_it_may_have_an_impl_that_counts_outside() {
        for kept in ["fn a() { impl Shape for Square {} }", "fn a() { shape!(Square); }"] {
            assert_eq!(skimmed(kept), kept);
        }
        assert_eq!(skimmed("fn a() { struct B; impl Drop for B {} assert!(c) }"), "fn a() {__skipped }");
    }

    #[test]
    fn a_short_body_in_the_input_of_a_macro_stays() {
        let text = "accessors! { impl A { fn b(self) -> B { &self.some_field } } }";
        assert_eq!(skimmed(text), text);
    }

    #[test]
    fn a_comment_between_keywords_changes_nothing() {
        assert_eq!(skimmed("async /* b */ fn a() { 1 + 2 + 3 + 4; }"), "async fn a() { 1 + 2 + 3 + 4; }");
    }

    #[test]
    fn a_table_goes_and_a_long_sum_stays() {
        let (rows, sum) = ("(1, 2), ".repeat(20), "1 + ".repeat(40));
        assert_eq!(skimmed(&format!("const T: &[(u8, u8)] = &[{rows}];")), "const T: &[(u8, u8)] =__skipped ;");
        for kept in [format!("const N: usize = {sum}1;"), format!("const C: () = {{ impl A {{}} [{rows}]; }};")] {
            assert_eq!(skimmed(&kept), kept);
        }
    }

    #[test]
    fn a_test_module_keeps_its_attributes_from_the_next_item() {
        let text = "#[cfg(windows)] #[cfg(test)] mod tests { struct A; } struct B;";
        assert_eq!(skimmed(text), "#[cfg(windows)] #[cfg(test)] mod tests { } struct B;");
    }
}
