use crate::fmt::{Binary, LowerExp, LowerHex, Octal, UpperExp, UpperHex};
use crate::iter::{Product, Step, Sum};
use crate::ops::*;
use crate::shorthand::common::*;
use crate::shorthand::{for_floats, for_integers, for_signed, for_unsigned};
use crate::str::FromStr;

macro_rules! errors {
    ($($name:ident)*) => {$(
        #[derive(Clone, Debug, Eq, PartialEq)]
        pub struct $name(());
        impl Display for $name {}
        impl Error for $name {}
    )*};
}

errors! { ParseFloatError ParseIntError TryFromIntError }

/// Each operator takes its operands by value or by reference.
macro_rules! operators {
    ($left:ty, $right:ty: $($operator:ident $assign:ident),*) => {$(
        impl $operator<$right> for $left { type Output = $left; }
        impl $operator<&$right> for $left { type Output = $left; }
        impl $operator<$right> for &$left { type Output = $left; }
        impl $operator<&$right> for &$left { type Output = $left; }
        impl $assign<$right> for $left {}
        impl $assign<&$right> for $left {}
    )*};
}

macro_rules! unary {
    ($operator:ident: $($ty:ty)*) => {
        $(impl $operator for $ty { type Output = $ty; } impl $operator for &$ty { type Output = $ty; })*
    };
}

/// `methods! { (parameters) -> Output: names; }`
macro_rules! methods {
    ($($params:tt -> $output:ty: $($name:ident)*;)*) => { $($(pub fn $name $params -> $output;)*)* };
}

macro_rules! numbers {
    ($($ty:ident)*) => {$(
        impls! { [] $ty: Clone, Copy, Debug, Default, Display, LowerExp, PartialEq, PartialOrd, UpperExp; }
        impls! { [] $ty: From<bool>, Product, Sum; ['a] $ty: Product<&'a $ty>, Sum<&'a $ty>; }
        operators! { $ty, $ty: Add AddAssign, Sub SubAssign, Mul MulAssign, Div DivAssign, Rem RemAssign }

        impl $ty {
            pub const MIN: $ty;
            pub const MAX: $ty;
            methods! { (self, other: $ty) -> $ty: div_euclid rem_euclid; }
        }
    )*};
}

macro_rules! integers {
    ($($ty:ident)*) => {$(
        impls! { [] $ty: Binary, Eq, Hash, LowerHex, Octal, Ord, Step, UpperHex; }
        operators! { $ty, $ty: BitAnd BitAndAssign, BitOr BitOrAssign, BitXor BitXorAssign }
        unary! { Not: $ty }

        impl<Amount: Integer> Shl<Amount> for $ty { type Output = $ty; }
        impl<Amount: Integer> Shr<Amount> for $ty { type Output = $ty; }
        impl<Amount: Integer> ShlAssign<Amount> for $ty {}
        impl<Amount: Integer> ShrAssign<Amount> for $ty {}
        impl Integer for $ty {}
        impl Integer for &$ty {}
        impl FromStr for $ty { type Err = ParseIntError; }

        impl $ty {
            pub const BITS: u32;
            pub fn from_str_radix(text: &str, radix: u32) -> Result<$ty, ParseIntError>;
            methods! {
                (self) -> u32: count_ones count_zeros ilog2 ilog10 leading_zeros trailing_zeros;
                (self) -> $ty: isqrt reverse_bits swap_bytes wrapping_neg;
                (self, other: u32) -> $ty: pow rotate_left rotate_right saturating_pow wrapping_pow;
                (self, other: u32) -> Option<$ty>: checked_pow checked_shl checked_shr;
                (self, other: $ty) -> Option<$ty>: checked_add checked_div checked_mul checked_rem checked_sub;
                (self, other: $ty) -> ($ty, bool): overflowing_add overflowing_mul overflowing_sub;
                (self, other: $ty) -> $ty:
                    saturating_add saturating_mul saturating_sub wrapping_add wrapping_mul wrapping_sub;
            }
        }
    )*};
}

/// Stands for one impl of the shift operators for each integer type.
#[doc(hidden)]
pub trait Integer {}

macro_rules! unsigned {
    ($($ty:ident)*) => {$(
        impl $ty {
            methods! {
                (self) -> bool: is_power_of_two;
                (self) -> $ty: next_power_of_two;
                (self, other: $ty) -> bool: is_multiple_of;
                (self, other: $ty) -> $ty: abs_diff div_ceil;
            }
        }
    )*};
}

macro_rules! signed {
    ($($ty:ident)*) => {$(
        unary! { Neg: $ty }
        impl $ty {
            methods! { (self) -> $ty: abs signum; (self) -> bool: is_negative is_positive; }
        }
    )*};
}

macro_rules! floats {
    ($($ty:ident)*) => {$(
        unary! { Neg: $ty }
        impl FromStr for $ty { type Err = ParseFloatError; }

        impl $ty {
            pub const EPSILON: $ty;
            pub const INFINITY: $ty;
            pub const NAN: $ty;
            pub const NEG_INFINITY: $ty;
            methods! {
                (self) -> $ty: abs ceil cos exp floor fract ln log2 log10 recip round signum sin sqrt tan trunc;
                (self) -> bool: is_finite is_infinite is_nan;
                (self, other: $ty) -> $ty: atan2 hypot max min powf;
                (self, other: i32) -> $ty: powi;
                (self, low: $ty, high: $ty) -> $ty: clamp;
                (&self, other: &$ty) -> Ordering: total_cmp;
            }
        }
    )*};
}

for_integers!(numbers);
for_floats!(numbers);
for_integers!(integers);
for_unsigned!(unsigned);
for_signed!(signed);
for_floats!(floats);

operators! { bool, bool: BitAnd BitAndAssign, BitOr BitOrAssign, BitXor BitXorAssign }
unary! { Not: bool }

impl Not for ! {
    type Output = !;
}

/// The types that each converts to without loss, then those that it may not fit in.
macro_rules! conversions {
    ($($from:ident: $($wider:ident)*, $($other:ident)*;)*) => {$(
        $(impl From<$from> for $wider {})*
        $(impl TryFrom<$from> for $other { type Error = TryFromIntError; })*
    )*};
}

conversions! {
    u8: u16 u32 u64 u128 usize i16 i32 i64 i128 isize f32 f64 char, i8;
    u16: u32 u64 u128 usize i32 i64 i128 f32 f64, u8 i8 i16 isize;
    u32: u64 u128 i64 i128 f64, u8 u16 usize i8 i16 i32 isize;
    u64: u128 i128, u8 u16 u32 usize i8 i16 i32 i64 isize;
    u128: , u8 u16 u32 u64 usize i8 i16 i32 i64 i128 isize;
    usize: , u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 isize;
    i8: i16 i32 i64 i128 isize f32 f64, u8 u16 u32 u64 u128 usize;
    i16: i32 i64 i128 isize f32 f64, u8 u16 u32 u64 u128 usize i8;
    i32: i64 i128 f64, u8 u16 u32 u64 u128 usize i8 i16 isize;
    i64: i128, u8 u16 u32 u64 u128 usize i8 i16 i32 isize;
    i128: , u8 u16 u32 u64 u128 usize i8 i16 i32 i64 isize;
    isize: , u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128;
    f32: f64, ;
    char: u32 u64 u128, ;
}

macro_rules! bytes {
    ($($ty:ident $size:tt)*) => {$(
        impl $ty {
            methods! {
                (self) -> [u8; $size]: to_be_bytes to_le_bytes to_ne_bytes;
                (bytes: [u8; $size]) -> $ty: from_be_bytes from_le_bytes from_ne_bytes;
            }
        }
    )*};
}

bytes! { u8 1 u16 2 u32 4 u64 8 u128 16 i8 1 i16 2 i32 4 i64 8 i128 16 f32 4 f64 8 }

macro_rules! ascii {
    ($($ty:ident)*) => {$(
        impl $ty {
            methods! {
                (&self) -> $ty: to_ascii_lowercase to_ascii_uppercase;
                (&self) -> bool:
                    is_ascii is_ascii_alphabetic is_ascii_alphanumeric is_ascii_digit is_ascii_hexdigit
                    is_ascii_lowercase is_ascii_punctuation is_ascii_uppercase is_ascii_whitespace;
            }
        }
    )*};
}

ascii! { u8 char }
