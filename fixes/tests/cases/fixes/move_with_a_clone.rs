// A move would drop the value before `after` runs, and a clone of the pointer does not.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}

pub struct Loud;

impl Drop for Loud {
    fn drop(&mut self) {}
}

fn after() {}
fn weigh(_: &Loud) -> u32 { 0 }

pub fn start(shared: std::sync::Arc<Loud>) {
    spawn(async { flush(weigh(&shared)).await });
    after();
}
