//@ edition: 2021
// A constant defines an alias as a closure.
#![feature(type_alias_impl_trait)]

pub type Rounding = impl Fn(f32) -> i32;
//                  ^ hidden: {closure@9:32}

#[define_opaque(Rounding)]
pub const TRUNCATE: Rounding = |value| value as i32;
