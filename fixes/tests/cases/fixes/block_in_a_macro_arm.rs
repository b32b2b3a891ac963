// The arm is bare tokens to the parser.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}
macro_rules! race { ($p:pat = $f:expr => $arm:block) => { match $f.await { $p => $arm } } }

async fn job() {
    race! {
        _ = flush(0) => {
            let mut count = COUNT.lock().unwrap();
            *count += 1;
            flush(1).await;
        }
    }
}

pub fn start() {
    spawn(job());
}
