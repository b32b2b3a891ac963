//@ edition: 2021
// The only integer that implements the bound settles the literal's type.
pub trait Handle {}
impl Handle for u16 {}
impl Handle for String {}

pub fn standard_input() -> impl Handle {
    //                     ^ hidden: u16
    0
}
