//@ edition: 2021
// The attribute on a function does not reach a function inside it.
#![feature(type_alias_impl_trait)]

pub type Seed = impl Copy;

#[define_opaque(Seed)]
pub fn seed() -> Seed {
    fn fallback() -> Seed {
        1u64
        //~ error E0308: mismatched types
    }

    2u64
}
