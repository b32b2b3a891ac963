//@ edition: 2021
// A static defines an alias that promises `Sync`.
#![feature(type_alias_impl_trait)]

pub type Table = impl AsRef<[u8]> + Sync;
//               ^ hidden: [u8; 4]

#[define_opaque(Table)]
pub static POWERS: Table = [1u8, 2, 4, 8];
