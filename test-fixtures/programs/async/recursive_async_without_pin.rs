//@ edition: 2021
// A recursive async function uses `Box::new` where it needs `Box::pin`, so `Unpin` is asked of its own future.
pub async fn drain(pending: usize) -> usize {
    if pending == 0 {
        return 0;
    }
    let rest = Box::new(drain(pending - 1));
    rest.await + 1
    //~ error[old] E0283: type annotations needed: cannot satisfy `impl Future<Output = usize>: Unpin`
    //~ error[next] E0277: `{async fn body of drain()}` cannot be unpinned
}
