// The arguments, and a function that is not `async`, ran under the lock.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}
fn next() -> u32 { 1 }
fn eager(n: u32) -> impl Future<Output = ()> { flush(n) }

async fn job() {
    let mut count = COUNT.lock().unwrap();
    *count += 1;
    eager(next()).await;
}

pub fn start() {
    spawn(job());
}
