// Moving it to a statement of its own would take the lock before `next` runs.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}
fn next() -> u32 { 1 }
async fn both(_: u32, _: u32) {}

async fn job() {
    both(next(), *COUNT.lock().unwrap()).await;
}

pub fn start() {
    spawn(job());
}
