// A call that does not name the guard stays under it, and comments stay on their lines.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}
fn record(_: u32) {}

async fn job() {
    let mut count = COUNT.lock().unwrap();
    *count += 1;
    let number = *count; // read once

    // in order
    record(number); // under the lock
    flush(number).await;
}

pub fn start() {
    spawn(job());
}
