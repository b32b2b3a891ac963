//@ edition: 2021
// `Pin::new` needs `Unpin` of what the pointer leads to.
async fn tick() {}

pub fn pin() {
    let mut future = tick();
    let _ = std::pin::Pin::new(&mut future);
    //~ error E0277: `{async fn body of tick()}` cannot be unpinned
}
