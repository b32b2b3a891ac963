use crate::shorthand::common::*;

impl char {
    pub const MAX: char;
    pub fn from_digit(digit: u32, radix: u32) -> Option<char>;
    pub fn from_u32(code: u32) -> Option<char>;
    pub fn is_alphabetic(self) -> bool;
    pub fn is_alphanumeric(self) -> bool;
    pub fn is_control(self) -> bool;
    pub fn is_digit(self, radix: u32) -> bool;
    pub fn is_lowercase(self) -> bool;
    pub fn is_numeric(self) -> bool;
    pub fn is_uppercase(self) -> bool;
    pub fn is_whitespace(self) -> bool;
    pub fn len_utf8(self) -> usize;
    pub fn to_digit(self, radix: u32) -> Option<u32>;
    pub fn to_lowercase(self) -> ToLowercase;
    pub fn to_uppercase(self) -> ToUppercase;
}

#[derive(Clone, Debug)]
pub struct ToLowercase(char);

#[derive(Clone, Debug)]
pub struct ToUppercase(char);

iterators! {
    [] ToLowercase => char: Display, Exact, Fused, Reversible;
    [] ToUppercase => char: Display, Exact, Fused, Reversible;
}
