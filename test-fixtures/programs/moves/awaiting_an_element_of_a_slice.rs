//@ edition: 2021
// An `.await` takes its future, which a slice cannot give away.
use std::future::Future;

pub async fn first(jobs: &[impl Future<Output = ()>]) {
    jobs[0].await
    //~ error E0508: cannot move out of type `[impl Future<Output = ()>]`, a non-copy slice
}
