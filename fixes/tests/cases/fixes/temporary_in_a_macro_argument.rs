// The argument is no statement of any block.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}
macro_rules! race { ($p:pat = $f:expr => $arm:expr) => { match $f.await { $p => $arm } } }

async fn job() {
    race! { _ = flush(0) => flush(*COUNT.lock().unwrap()).await }
}

pub fn start() {
    spawn(job());
}
