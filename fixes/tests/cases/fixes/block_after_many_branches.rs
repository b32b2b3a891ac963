// Each line of a log branches a few times. The paths must meet again, or there would be too many to compare.
// `#[instrument]` also writes a loop that never ends.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush() {}
fn is_on(_: u32) -> bool { true }
fn write(_: &u32) {}

macro_rules! log {
    ($($level:literal)*) => { $(if is_on($level) && is_on(0) || is_on(1) { write(&$level) })* };
}

async fn tick() {
    if false { loop {} }
    log!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20);
    let mut count = COUNT.lock().unwrap();
    *count += 1;
    flush().await;
}

pub fn start() {
    spawn(tick());
}
