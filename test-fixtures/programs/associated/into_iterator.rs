//@ edition: 2021
// An associated type is an opaque, defined by the method that returns it.
#![feature(impl_trait_in_assoc_type)]

pub struct Deck(Vec<u8>);

impl IntoIterator for Deck {
    type Item = u16;
    type IntoIter = impl Iterator<Item = u16>;
    //              ^ hidden: Map<IntoIter<u8>, {closure@13:32}>

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter().map(|card| card as u16)
    }
}
