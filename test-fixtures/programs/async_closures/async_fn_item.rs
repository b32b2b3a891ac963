//@ edition: 2024
// An `async fn` item is hidden behind an `AsyncFnOnce` bound.
async fn close(code: u8) -> bool {
    code == 0
}

pub fn on_exit() -> impl AsyncFnOnce(u8) -> bool {
    //              ^ hidden: fn(u8) -> impl Future<Output = bool> {close}
    close
}
