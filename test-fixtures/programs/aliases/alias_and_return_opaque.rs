//@ edition: 2021
// One function defines both an alias and its own return opaque.
#![feature(type_alias_impl_trait)]

pub type Count = impl Copy;
//               ^ hidden: usize

#[define_opaque(Count)]
pub fn counted() -> (Count, impl Sized) {
    //                      ^ hidden: &'static str
    (3usize, "three")
}
