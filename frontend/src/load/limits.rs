//! The limits on a source file. They are checked on its tokens, since parsing recurses as deep as the code nests.

use std::path::Path;

use rustc_lexer::TokenKind;

use super::tokens::Token;

pub(super) const FILE_SIZE: usize = 16 << 20;
const OPEN_BRACKETS: usize = 1_000;
/// `a.b().c()`, `!!!a`, `A<B<C>>` and `else if` nest as brackets do, by one level for each operator or keyword.
const CHAINED_OPERATORS: usize = 10_000;

/// Why a file is not analysed. The database holds it as empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// Names the file, and the limit if it is past one.
    pub message: String,
    /// Where the limit was passed, or 0.
    pub offset: usize,
}

pub(super) fn check_size(path: &Path, size: usize) -> Result<(), Refusal> {
    if size <= FILE_SIZE {
        return Ok(());
    }
    Err(refusal(path, 0, &format!("is larger than the limit of {} MiB", FILE_SIZE >> 20)))
}

pub(super) fn check_nesting(path: &Path, text: &str, tokens: &[Token]) -> Result<(), Refusal> {
    let mut outer: Vec<Chain> = Vec::new();
    let mut chain = Chain::default();
    let mut previous = Token { kind: TokenKind::Semi, range: 0..0 };
    for token in tokens.iter().filter(|token| token.is_code()) {
        chain.advance(&previous, token, text);
        if token.opens() {
            outer.push(chain);
            chain = Chain { inherited: chain.depth(), ..Chain::default() };
        } else if token.closes() {
            chain = outer.pop().unwrap_or(chain);
        }
        if outer.len() > OPEN_BRACKETS {
            let why = format!("nests brackets deeper than the limit of {OPEN_BRACKETS}");
            return Err(refusal(path, token.range.start, &why));
        }
        if chain.depth() > CHAINED_OPERATORS {
            let why = format!("nests or chains more operators than the limit of {CHAINED_OPERATORS}");
            return Err(refusal(path, token.range.start, &why));
        }
        previous = token.clone();
    }
    Ok(())
}

pub(super) fn refusal(path: &Path, offset: usize, why: &str) -> Refusal {
    let name = path.file_name().unwrap_or_default().display();
    Refusal { message: format!("`{name}` {why}, so it is not analysed"), offset }
}

/// The statement, element or item being read between one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Chain {
    /// The depth at the opening bracket.
    inherited: usize,
    operators: usize,
    /// Inside `<..>` or a closure's `|..|`, a comma does not end the chain.
    open_angles: usize,
    in_parameters: bool,
    /// The last token is a `|` that may be the first half of `||`.
    after_operator_bar: bool,
}

impl Chain {
    fn depth(self) -> usize {
        self.inherited + self.operators
    }

    fn advance(&mut self, previous: &Token, token: &Token, text: &str) {
        use TokenKind::*;
        let word = &text[token.range.clone()];
        let ends = match (previous.kind, token.kind) {
            (_, Semi) => true,
            (_, Comma) => self.open_angles == 0 && !self.in_parameters,
            (Eq, Gt) => true,
            (CloseBrace, Ident | Pound) => !matches!(word, "else" | "as"),
            _ => false,
        };
        if ends {
            *self = Chain { inherited: self.inherited, ..Chain::default() };
            return;
        }
        let follows_operand = previous.closes()
            || matches!(previous.kind, Literal { .. } | Ident) && !nests(&text[previous.range.clone()]);
        let completes_operator = std::mem::take(&mut self.after_operator_bar);
        match token.kind {
            Lt if previous.kind != Lt && !matches!(previous.kind, Literal { .. }) => {
                self.open_angles += usize::from(!text[token.range.end..].starts_with(['<', '=']));
            }
            Gt if previous.kind != Minus => self.open_angles = self.open_angles.saturating_sub(1),
            Or if self.in_parameters => self.in_parameters = false,
            Or if follows_operand => self.after_operator_bar = true,
            Or => self.in_parameters = !completes_operator,
            _ => {}
        }
        let is_flat = match token.kind {
            Ident => !nests(word),
            Literal { .. } | Lifetime { .. } | Comma | Pound => true,
            OpenBracket => previous.kind == Pound,
            // The second character of `..`, `::` or `||` and the like still counts: the estimate may only be high.
            _ => token.closes(),
        };
        self.operators += usize::from(!is_flat);
    }
}

/// Whether a keyword is followed by an expression, type or pattern with no bracket between.
fn nests(word: &str) -> bool {
    matches!(
        word,
        "as" | "become" | "box" | "break" | "dyn" | "else" | "for" | "if" | "impl" | "let" | "match" | "move"
    ) || matches!(word, "return" | "while" | "yeet" | "yield")
}
