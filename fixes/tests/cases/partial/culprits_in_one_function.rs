// The function must be rewritten anyway.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}

async fn job() {
    let number = std::rc::Rc::new(1);
    let mut count = COUNT.lock().unwrap();
    *count += 1;
    flush(0).await;
    drop(number);
}

pub fn start() {
    spawn(job());
}
