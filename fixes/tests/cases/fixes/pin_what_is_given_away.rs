// `pin!` would keep the future alive after `race` has dropped it.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}

async fn race(_: impl Future + Unpin) {}

pub async fn first() {
    race(flush(1)).await;
}
