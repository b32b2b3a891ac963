//@ edition: 2021
// A future cannot be awaited out of something that is only borrowed.
use std::future::Future;

pub struct Job<F> {
    work: F,
}

pub async fn finish<F: Future>(job: &mut Job<F>) {
    job.work.await;
    //~ error E0507: cannot move out of `job.work` which is behind a mutable reference
}
