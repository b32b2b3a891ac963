//@ edition: 2021
// One alias holds two opaques, and the attribute covers both.
#![feature(type_alias_impl_trait)]

pub type Entry = (impl AsRef<str>, Vec<impl Copy>);
//                ^ hidden: &'static str
//                                     ^ hidden: u8

#[define_opaque(Entry)]
pub fn entry() -> Entry {
    ("primes", vec![2u8, 3])
}
