//@ edition: 2021
// One method defines both associated types.
#![feature(impl_trait_in_assoc_type)]

pub struct Bag<T>(Vec<T>);

impl<T> IntoIterator for Bag<T> {
    type Item = impl Sized;
    //          ^ hidden: T
    type IntoIter = impl Iterator<Item = Self::Item>;
    //              ^ hidden: IntoIter<T>

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
