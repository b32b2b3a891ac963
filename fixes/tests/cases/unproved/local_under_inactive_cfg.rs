// Another build needs `before` after the await.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}

async fn job() {
    let mut count = COUNT.lock().unwrap();
    *count += 1;
    let before = *count;
    flush(0).await;
    #[cfg(feature = "audit")]
    flush(before).await;
}

pub fn start() {
    spawn(job());
}
