//@ edition: 2021
// An `async fn` boxes its own future as a trait object that must be `Send`.
use std::future::Future;
use std::pin::Pin;

pub async fn visit(depth: u8) {
    if depth > 0 {
        let below: Pin<Box<dyn Future<Output = ()> + Send>> = Box::pin(visit(depth - 1));
        //~ error[old] E0283: type annotations needed: cannot satisfy `impl Future<Output = ()>: Send`
        below.await;
    }
}
