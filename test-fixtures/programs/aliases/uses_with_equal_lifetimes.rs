//@ edition: 2021
// Two lifetimes that outlive each other make one defining use.
#![feature(type_alias_impl_trait)]

pub type Tag<'a> = impl Sized;
//                 ^ hidden: char

#[define_opaque(Tag)]
pub fn both<'left: 'right, 'right: 'left>(_: &'left str, _: &'right str) -> (Tag<'left>, Tag<'right>) {
    ('l', 'r')
}
