// Nothing happens between the task and the drop.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}

pub struct Loud;

impl Drop for Loud {
    fn drop(&mut self) {}
}

fn weigh(_: &Loud) -> u32 { 0 }

pub fn start(loud: Loud) {
    spawn(async { flush(weigh(&loud)).await });
}
