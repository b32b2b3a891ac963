//@ edition: 2021
// A future behind a box or a reference can be awaited only if it may be moved.
use std::future::Future;

pub async fn boxed(job: Box<dyn Future<Output = u8>>) {
    job.await;
    //~ error E0277: `dyn Future<Output = u8>` cannot be unpinned
}

pub async fn borrowed(mut job: impl Future<Output = u8>) {
    (&mut job).await;
    //~ error[old] E0277: `&mut impl Future<Output = u8>` is not a future
    //~ error[next] E0277: `impl Future<Output = u8>` cannot be unpinned
}
