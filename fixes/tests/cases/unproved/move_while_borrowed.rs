// `first` still borrows what `move` would take.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}

pub fn start(names: Vec<String>) -> usize {
    let first = &names[0];
    spawn(async { flush(names.len() as u32).await });
    first.len()
}
