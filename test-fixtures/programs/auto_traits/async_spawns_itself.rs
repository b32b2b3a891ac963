//@ edition: 2021
// An async function hands its own future to a spawner that needs `Send`.
use std::future::Future;

fn detach(_job: impl Future<Output = ()> + Send + 'static) {}

pub async fn crawl(links_left: u32) {
    if links_left > 0 {
        detach(crawl(links_left - 1));
        //~ error[old] E0283: type annotations needed: cannot satisfy `impl Future<Output = ()>: Send`
    }
}
