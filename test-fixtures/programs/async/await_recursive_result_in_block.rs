//@ edition: 2021
// A returned async block awaits a boxed call of the function that returns it.
use std::future::Future;

pub fn drain(n: u8) -> impl Future<Output = u8> {
    //                 ^ hidden: {async block@7:5}
    async move { if n == 0 { 0 } else { Box::pin(drain(n - 1)).await.saturating_add(1) } }
}
