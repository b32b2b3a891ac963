//@ edition: 2024
// A returned async closure cannot borrow a local.
pub fn counter() -> impl AsyncFnMut() -> u32 {
    let mut calls = 0;
    async || {
        //~ error E0597: `calls` does not live long enough
        calls += 1;
        calls
    }
}
