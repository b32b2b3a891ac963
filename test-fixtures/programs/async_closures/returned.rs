//@ edition: 2024
// An async closure is returned behind an `AsyncFn` bound, which gives it its signature.
pub fn measurer() -> impl AsyncFn(&str) -> usize {
    //               ^ hidden: {async closure@5:5}
    async |text| text.len()
}
