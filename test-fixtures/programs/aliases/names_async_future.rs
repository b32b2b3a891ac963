//@ edition: 2021
// An alias names the future of an `async fn`.
#![feature(type_alias_impl_trait)]
use std::future::Future;

pub type Loading = impl Future<Output = u8>;
//                 ^ hidden: impl Future<Output = u8>

async fn load() -> u8 {
    1
}

#[define_opaque(Loading)]
pub fn start() -> Loading {
    load()
}
