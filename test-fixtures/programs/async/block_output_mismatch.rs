//@ edition: 2021
// An async block yields another type than the bound says.
use std::future::Future;

pub fn answer() -> impl Future<Output = String> {
    //~ error[old] E0271: expected `{async block@7:5}` to be a future that resolves to `String`, but it resolves to `u8`
    async { 42u8 }
    //~ error[next] E0271: type mismatch resolving `u8 == String`
}
