//@ edition: 2021
// The future of an `async fn` is not `Unpin`.
async fn tick() {}

fn poll_in_place(_future: impl Unpin) {}

pub fn run() {
    poll_in_place(Box::pin(tick()));
    poll_in_place(tick());
    //~ error E0277: `{async fn body of tick()}` cannot be unpinned
}
