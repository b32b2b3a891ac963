//@ edition: 2024
// An `AsyncFn` bound does not decide how a plain closure is called.
fn watch(_: impl AsyncFn() -> usize) {}

pub fn start(name: String) {
    watch(move || async move { name.len() });
    //~ error E0525: expected a closure that implements the `AsyncFn` trait, but this closure only implements `AsyncFnOnce`
}
