//@ edition: 2021
// A defining function calls a method of the bound on its parameter, before it gives the hidden type.
#![feature(type_alias_impl_trait)]

pub type Steps = impl Iterator<Item = u8>;
//               ^ hidden: Range<u8>

#[define_opaque(Steps)]
pub fn restart(mut steps: Steps) -> Steps {
    let from = steps.next().unwrap_or(0);
    from..10
}
