//@ edition: 2024
// A recursive result is called through its `AsyncFn` bound before the hidden type is known.
pub fn handler(depth: u8) -> impl AsyncFn(u8) -> u8 {
    //                       ^ hidden: {async closure@9:5}
    if depth > 0 {
        let inner = handler(depth - 1);
        let _pending = inner(1);
    }
    async move |n| n + depth
}
