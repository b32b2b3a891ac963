//@ edition: 2021
//@ rules: 2023
// A trait goal fails for the alias and for its hidden type.
#![feature(type_alias_impl_trait)]

pub trait Small {}
impl Small for u8 {}

fn store<T: Small>(_value: T) {}

pub type Level = impl Copy;

pub fn save(level: Level) {
    let _: u64 = level;
    store(level);
    //~ error E0277: the trait bound `Level: Small` is not satisfied
}
