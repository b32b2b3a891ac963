//@ edition: 2021
// The hidden type is the future of an `async fn`.
use std::future::Future;

async fn ping(host: u32) -> bool {
    host > 0
}

pub fn ping_local() -> impl Future<Output = bool> {
    //                 ^ hidden: impl Future<Output = bool>
    ping(1)
}
