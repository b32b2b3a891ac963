//@ edition: 2021
// A generic associated type is an opaque that borrows from `self`.
#![feature(impl_trait_in_assoc_type)]

pub trait Collection {
    type Iter<'a>: Iterator<Item = &'a u8>
    where
        Self: 'a;

    fn items<'a>(&'a self) -> Self::Iter<'a>;
}

impl Collection for Vec<u8> {
    type Iter<'a> = impl Iterator<Item = &'a u8>;
    //              ^ hidden: Rev<Iter<'a, u8>>

    fn items<'b>(&'b self) -> Self::Iter<'b> {
        self.iter().rev()
    }
}
