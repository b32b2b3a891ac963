//! Reduces a printed type to a form in which two printers can be compared.
//!
//! Module paths go. A closure or async block keeps its line, a function item its name, a `dyn` its sorted trait
//! names, and a nested opaque only the word `impl`.

use std::sync::LazyLock;

use regex_lite::Regex;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r#"^\s*(->|::|'{WORD}'?|"[^"]*"|(?:r#)?{WORD}|\S)"#)));
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^(?:(?:r#)?{WORD}|'.+'|!)$")));
static PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\{([a-z ]+)@.*?(\d+):\d+"));
const WORD: &str = r"[\w\x{80}-\x{10FFFF}]+";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("patterns are constants")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lifetimes {
    Keep,
    Erase,
}

/// `None` if `text` is not a type.
pub(crate) fn normal_form(text: &str, lifetimes: Lifetimes) -> Option<String> {
    let mut rest = tokens(text)?;
    rest.reverse();
    let mut parser = Parser { rest, lifetimes };
    parser.ty().filter(|_| parser.rest.is_empty())
}

/// Each balanced `{...}` is one token.
fn tokens(mut text: &str) -> Option<Vec<&str>> {
    let mut tokens = Vec::new();
    while let Some(token) = TOKEN.captures(text).and_then(|captures| captures.get(1)) {
        text = &text[token.start()..];
        let length = if token.as_str() == "{" { braced_length(text)? } else { token.len() };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
    Some(tokens)
}

fn braced_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let last = text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })?;
    Some(last + 1)
}

struct Parser<'text> {
    /// The tokens still to read, last first.
    rest: Vec<&'text str>,
    lifetimes: Lifetimes,
}

impl<'text> Parser<'text> {
    /// A type, a constant or a lifetime. An erased lifetime is the empty string.
    fn ty(&mut self) -> Option<String> {
        if let Some(lifetime) = self.lifetime() {
            return Some(lifetime.to_owned());
        }
        Some(match self.rest.pop()? {
            "&" => {
                let lifetime = self.lifetime().filter(|&name| name != "'_").unwrap_or_default();
                let mutability = if self.eat("mut") { "mut " } else { "" };
                format!("&{lifetime} {mutability}{}", self.ty()?)
            }
            "*" => format!("*{} {}", self.rest.pop()?, self.ty()?),
            "-" => format!("-{}", self.rest.pop()?),
            "(" => match self.list_until(")")?.as_slice() {
                [bounds] if bounds.starts_with("dyn ") || bounds == "impl" => bounds.clone(),
                fields => format!("({})", fields.join(",")),
            },
            "[" => {
                let element = self.ty()?;
                self.eat(";");
                format!("[{element};{}]", self.list_until("]")?.concat())
            }
            "impl" => self.bounds().map(|_| "impl".to_owned())?,
            "dyn" => format!("dyn {}", self.bounds()?.join("+")),
            "for" => self.arguments().and_then(|_| self.ty())?,
            "unsafe" | "extern" => self.ty()?,
            abi if abi.starts_with('"') => self.ty()?,
            "fn" => {
                let signature = self.signature()?;
                match self.rest.pop_if(|token| token.starts_with('{')) {
                    Some(path) => format!("{{fn {}}}", item_name(path)?),
                    None => format!("fn{signature}"),
                }
            }
            "<" => {
                let base = self.ty()?;
                let as_trait = if self.eat("as") { self.ty()? } else { String::new() };
                self.list_until(">")?;
                self.eat("::");
                let name = self.rest.pop()?;
                match self.rest.last() {
                    // This is the path of a method, in whose body the type is declared.
                    Some(&"::") => self.path(name)?,
                    _ => format!("<{base} as {as_trait}>::{}", self.path(name)?),
                }
            }
            braced if braced.starts_with('{') => match PLACE.captures(braced) {
                Some(place) => format!("{{{}@{}}}", &place[1], &place[2]),
                None if braced.contains("async fn") => "{async fn}".to_owned(),
                None => braced.to_owned(),
            },
            name => self.path(name)?,
        })
    }

    fn path(&mut self, mut name: &'text str) -> Option<String> {
        while self.eat("::") {
            name = self.rest.pop()?;
        }
        if name == "impl" || !NAME.is_match(name) {
            return None;
        }
        if self.rest.last() == Some(&"(") {
            return Some(format!("{name}{}", self.signature()?));
        }
        let arguments = self.arguments()?;
        if self.eat("::") {
            // So far this was the path of a method, in whose body the type is declared.
            return self.rest.pop().and_then(|name| self.path(name));
        }
        Some(if arguments.is_empty() { name.to_owned() } else { format!("{name}<{}>", arguments.join(",")) })
    }

    /// Parameters and result, without lifetimes: the names of bound ones are arbitrary.
    fn signature(&mut self) -> Option<String> {
        let outer = std::mem::replace(&mut self.lifetimes, Lifetimes::Erase);
        self.eat("(");
        let parameters = self.list_until(")")?.join(",");
        let result = if self.eat("->") { self.ty()? } else { "()".to_owned() };
        self.lifetimes = outer;
        Some(format!("({parameters})->{result}"))
    }

    /// The sorted names of the traits in a list of bounds.
    fn bounds(&mut self) -> Option<Vec<String>> {
        let mut names = Vec::new();
        loop {
            self.eat("?");
            let bound = self.ty()?;
            names.extend(bound.split(['<', '(', '\'']).next().filter(|name| !name.is_empty()).map(str::to_owned));
            if !self.eat("+") {
                names.sort();
                return Some(names);
            }
        }
    }

    fn arguments(&mut self) -> Option<Vec<String>> {
        if self.eat("<") { self.list_until(">") } else { Some(Vec::new()) }
    }

    fn list_until(&mut self, close: &str) -> Option<Vec<String>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            let item = self.ty()?;
            items.push(if self.eat("=") { format!("{item}={}", self.ty()?) } else { item });
            self.eat(",");
        }
        items.retain(|item| !item.is_empty());
        Some(items)
    }

    fn lifetime(&mut self) -> Option<&'text str> {
        let name = self.rest.pop_if(|token| token.starts_with('\'') && !token.ends_with('\''))?;
        Some(if self.lifetimes == Lifetimes::Keep { name } else { "" })
    }

    fn eat(&mut self, expected: &str) -> bool {
        self.rest.pop_if(|token| *token == expected).is_some()
    }
}

/// `trim` for `{core::str::<impl str>::trim}`, and `Some` for `{Option::<u8>::Some}`.
fn item_name(braced_path: &str) -> Option<String> {
    let mut depth = 0;
    let mut path = braced_path.replace("->", "");
    path.retain(|c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0
    });
    path.split(|c: char| !c.is_alphanumeric() && c != '_').rfind(|word| !word.is_empty()).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(normal_form(text, Lifetimes::Keep).as_deref(), Some(expected));
    }

    #[test]
    fn paths_are_dropped() {
        check("std::vec::Vec<(u8, [größe::Maß; 3], *const i8)>", "Vec<(u8,[Maß;3],*const i8)>");
        check("<T as std::iter::IntoIterator>::IntoIter", "<T as IntoIterator>::IntoIter");
        check("stack::Stack<T>::show::Shown<T>", "Shown<T>");
        check("<Stack<T> as Show<u8>>::show::Shown", "Shown");
        check("Tag<'x', -1, true>", "Tag<'x',-1,true>");
    }

    #[test]
    fn unnameable_types_keep_what_identifies_them() {
        check("{closure@src/a.rs:8:25: 8:31}", "{closure@8}");
        check("{async block@3:5}", "{async block@3}");
        check("{async fn body of load<T>()}", "{async fn}");
        check("for<'a> fn(&'a str) -> &'a str {core::str::<impl str>::trim}", "{fn trim}");
        check("fn(u8) -> Option<u8> {Option::<fn() -> u8>::Some}", "{fn Some}");
    }

    #[test]
    fn bounds_are_reduced() {
        check("Box<(dyn Send + for<'a> Fn(&'a u8) -> u8 + 'static)>", "Box<dyn Fn+Send>");
        check("Option<impl Iterator<Item = u8> + ?Sized + 'a>", "Option<impl>");
    }

    #[test]
    fn only_free_lifetimes_count() {
        check("(&'a mut Iter<'b, u8>, &'_ u8)", "(&'a mut Iter<'b,u8>,& u8)");
        check(r#"for<'x> unsafe extern "C" fn(&'x u8)"#, "fn(& u8)->()");
        assert_eq!(normal_form("&'a Chars<'b>", Lifetimes::Erase).as_deref(), Some("& Chars"));
    }

    #[test]
    fn what_is_no_type_is_refused() {
        for text in ["", "Vec<u8", "u8 u8", "{closure", "(,"] {
            assert_eq!(normal_form(text, Lifetimes::Keep), None, "{text}");
        }
    }
}
