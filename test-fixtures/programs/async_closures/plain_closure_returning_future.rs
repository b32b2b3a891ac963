//@ edition: 2024
// A plain closure that returns an async block meets an `AsyncFn` bound.
pub fn doubler() -> impl AsyncFn(u8) -> u8 {
    //              ^ hidden: {closure@5:5}
    |n: u8| async move { n * 2 }
}
