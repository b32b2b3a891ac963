// Holding it is all that it is for.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}

async fn job() {
    let _turn = COUNT.lock().unwrap();
    flush(0).await;
}

pub fn start() {
    spawn(job());
}
