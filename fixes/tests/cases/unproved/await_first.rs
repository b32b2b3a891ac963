// The lock would be taken after the await.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}
static LIST: Mutex<Vec<u32>> = Mutex::new(Vec::new());
async fn fetch() -> u32 { 1 }

async fn job() {
    LIST.lock().unwrap().push(fetch().await);
}

pub fn start() {
    spawn(job());
}
