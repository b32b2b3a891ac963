//@ edition: 2021
// `async move` alone would move a capture out of a closure that is called again.
async fn fetch(_: &str) {}

pub fn jobs(site: String) -> usize {
    (0..3).map(move |_| async { fetch(&site).await }).count()
}
