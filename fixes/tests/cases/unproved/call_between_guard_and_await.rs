// No block can end after `record` and before the await.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}
fn record() {}

async fn job() {
    let mut count = COUNT.lock().unwrap();
    *count += 1;
    if true {
        record();
        flush(0).await;
    }
}

pub fn start() {
    spawn(job());
}
