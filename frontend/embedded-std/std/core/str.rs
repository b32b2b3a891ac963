use crate::convert::Infallible;
use crate::shorthand::common::*;
use crate::slice::SliceIndex;

use self::pattern::Pattern;

pub mod pattern {
    pub trait Pattern: Sized {}

    crate::shorthand::impls! {
        [] char: Pattern;
        [] &str: Pattern;
        [] &&str: Pattern;
        [] &[char]: Pattern;
        [const N: usize] [char; N]: Pattern;
        [const N: usize] &[char; N]: Pattern;
        [F: FnMut(char) -> bool] F: Pattern;
    }
}

impl str {
    pub fn as_bytes(&self) -> &[u8];
    pub fn as_ptr(&self) -> *const u8;
    pub fn bytes(&self) -> Bytes<'_>;
    pub fn char_indices(&self) -> CharIndices<'_>;
    pub fn chars(&self) -> Chars<'_>;
    pub fn contains<P: Pattern>(&self, pattern: P) -> bool;
    pub fn ends_with<P: Pattern>(&self, pattern: P) -> bool;
    pub fn eq_ignore_ascii_case(&self, other: &str) -> bool;
    pub fn find<P: Pattern>(&self, pattern: P) -> Option<usize>;
    pub fn get<I: SliceIndex<str>>(&self, index: I) -> Option<&I::Output>;
    pub fn is_ascii(&self) -> bool;
    pub fn is_empty(&self) -> bool;
    pub fn len(&self) -> usize;
    pub fn lines(&self) -> Lines<'_>;
    pub fn matches<P: Pattern>(&self, pattern: P) -> Matches<'_, P>;
    pub fn parse<F: FromStr>(&self) -> Result<F, F::Err>;
    pub fn rfind<P: Pattern>(&self, pattern: P) -> Option<usize>;
    pub fn rsplit<P: Pattern>(&self, pattern: P) -> RSplit<'_, P>;
    pub fn rsplit_once<P: Pattern>(&self, pattern: P) -> Option<(&str, &str)>;
    pub fn split<P: Pattern>(&self, pattern: P) -> Split<'_, P>;
    pub fn split_ascii_whitespace(&self) -> SplitAsciiWhitespace<'_>;
    pub fn split_at(&self, middle: usize) -> (&str, &str);
    pub fn split_inclusive<P: Pattern>(&self, pattern: P) -> SplitInclusive<'_, P>;
    pub fn split_once<P: Pattern>(&self, pattern: P) -> Option<(&str, &str)>;
    pub fn split_terminator<P: Pattern>(&self, pattern: P) -> SplitTerminator<'_, P>;
    pub fn split_whitespace(&self) -> SplitWhitespace<'_>;
    pub fn splitn<P: Pattern>(&self, n: usize, pattern: P) -> SplitN<'_, P>;
    pub fn starts_with<P: Pattern>(&self, pattern: P) -> bool;
    pub fn strip_prefix<P: Pattern>(&self, pattern: P) -> Option<&str>;
    pub fn strip_suffix<P: Pattern>(&self, pattern: P) -> Option<&str>;
    pub fn trim(&self) -> &str;
    pub fn trim_end(&self) -> &str;
    pub fn trim_end_matches<P: Pattern>(&self, pattern: P) -> &str;
    pub fn trim_matches<P: Pattern>(&self, pattern: P) -> &str;
    pub fn trim_start(&self) -> &str;
    pub fn trim_start_matches<P: Pattern>(&self, pattern: P) -> &str;
}

pub fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error>;

pub trait FromStr: Sized {
    type Err;
    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

impl FromStr for bool {
    type Err = ParseBoolError;
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub struct ParseBoolError;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Utf8Error(usize);

macro_rules! pieces {
    ($($name:ident => $item:ty;)*) => {$(
        #[derive(Clone, Debug)]
        pub struct $name<'a>(&'a str);
        iterators! { ['a] $name<'a> => $item: Fused, Reversible; }
    )*};
}

pieces! {
    Bytes => u8;
    CharIndices => (usize, char);
    Chars => char;
    Lines => &'a str;
    SplitAsciiWhitespace => &'a str;
    SplitWhitespace => &'a str;
}

macro_rules! searches {
    ($($name:ident)*) => {$(
        #[derive(Clone, Debug)]
        pub struct $name<'a, P: Pattern>(&'a str, P);
        iterators! { ['a, P: Pattern] $name<'a, P> => &'a str: Fused, Reversible; }
    )*};
}

searches! { Matches RSplit Split SplitInclusive SplitN SplitTerminator }

impl<'a> Chars<'a> {
    pub fn as_str(&self) -> &'a str;
}

impl<I: SliceIndex<str>> Index<I> for str {
    type Output = I::Output;
}

impls! {
    [] str: AsRef<str>, AsRef<[u8]>, Debug, Display, Eq, Hash, Ord, PartialEq, PartialOrd;
    [] &str: Default;
    [] Bytes<'_>: Exact;
    [] ParseBoolError: Display, Error;
    [] Utf8Error: Display, Error;
}
