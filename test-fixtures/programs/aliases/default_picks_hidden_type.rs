//@ edition: 2021
// `Default` is asked of the alias, whose bounds do not promise it, in a function that defines it.
#![feature(type_alias_impl_trait)]

pub type Tally = impl Sized;
//               ^ hidden: u32

#[define_opaque(Tally)]
pub fn tallies() -> (Tally, Tally) {
    (0u32, Default::default())
}
