//@ edition: 2021
// An impl's `async` method cannot ask for a longer borrow than its trait's gives.
pub trait Sink {
    async fn put(&self, line: &str);
}

impl Sink for () {
    async fn put(&self, _line: &'static str) {}
    //~ error[old] E0308: method not compatible with trait
    //~ error[next] E0478: lifetime bound not satisfied
}
