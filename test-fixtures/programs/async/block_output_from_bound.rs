//@ edition: 2021
// The bound's `Output` types the `?` and the `Ok` in an async block.
use std::future::Future;
use std::num::ParseIntError;

pub fn parse_later(text: String) -> impl Future<Output = Result<u8, ParseIntError>> {
    //                              ^ hidden: {async block@8:5}
    async move { Ok(text.parse()?) }
}
