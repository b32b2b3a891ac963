// One block ends both.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}
static OTHER: Mutex<u32> = Mutex::new(0);

async fn job() {
    let mut count = COUNT.lock().unwrap();
    *count += 1;
    let other = OTHER.lock().unwrap();
    flush(*count + *other).await;
}

pub fn start() {
    spawn(job());
}
