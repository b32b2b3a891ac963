//@ edition: 2021
// A boxed `dyn Future` is `'static` unless it says otherwise, and the future that goes into it must be too.
use std::future::Future;
use std::pin::Pin;

pub fn erase(job: impl Future<Output = ()>) -> Pin<Box<dyn Future<Output = ()>>> {
    Box::pin(job)
    //~ error E0310: the parameter type `impl Future<Output = ()>` may not live long enough
}
