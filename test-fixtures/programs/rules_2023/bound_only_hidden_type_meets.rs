//@ edition: 2021
//@ rules: 2023
// A trait goal on the alias is met only after normalizing it to its hidden type.
#![feature(type_alias_impl_trait)]

pub trait Small {}
impl Small for u8 {}

fn store<T: Small>(_value: T) {}

pub type Level = impl Copy;

pub fn save(level: Level) {
    let _: u8 = level;
    store(level);
    //~ error[old] E0277: the trait bound `Level: Small` is not satisfied
}
