//@ edition: 2021
// Neither a plain value nor a function that was not called is a future.
use std::future::Future;

async fn chore() {}
fn run(_: impl Future) {}

pub async fn number() {
    7_u8.await;
    //~ error E0277: `u8` is not a future
}

pub fn uncalled() {
    run(chore);
    //~ error E0277: `fn() -> impl Future<Output = ()> {chore}` is not a future
}
