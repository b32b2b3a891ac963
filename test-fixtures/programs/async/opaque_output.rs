//@ edition: 2021
// Both the future and its output are opaque.
use std::fmt::Debug;
use std::future::Future;

pub fn later() -> impl Future<Output = impl Debug> {
    //            ^ hidden: Ready<Option<char>>
    //                                 ^ hidden: Option<char>
    std::future::ready(Some('x'))
}
