//@ edition: 2021
// The hidden type holds the alias itself.
#![feature(type_alias_impl_trait)]

pub type Chain = impl Sized;

#[define_opaque(Chain)]
pub fn link(rest: Chain) -> Chain {
    //~ error[old] E0720: cannot resolve opaque type
    Some(Box::new(rest))
    //~ error[next] E0282: type annotations needed
}
