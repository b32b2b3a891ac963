//@ edition: 2021
// An opaque that promises no `Future` is awaited.
fn job() -> impl Sized {
    async {}
}

pub async fn run() {
    job().await;
    //~ error E0277: `impl Sized` is not a future
}
