//@ edition: 2021
// An async block holds a reference whose lifetime the opaque does not capture.
use std::future::Future;

pub fn length(text: &str) -> impl Future<Output = usize> {
    //~ error[next] E0700: hidden type for `impl Future<Output = usize>` captures lifetime that does not appear in bounds
    async move { text.len() }
    //~ error[old] E0700: hidden type for `impl Future<Output = usize>` captures lifetime that does not appear in bounds
}
