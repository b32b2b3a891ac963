// Ending the zone sooner is a change, since it is no lock.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}
struct Zone(*const u8);
impl Drop for Zone { fn drop(&mut self) {} }
fn look(_: &Zone) {}

async fn job() {
    let zone = Zone(std::ptr::null());
    look(&zone);
    flush(0).await;
}

pub fn start() {
    spawn(job());
}
