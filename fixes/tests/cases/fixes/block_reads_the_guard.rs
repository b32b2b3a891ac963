//@ edition: 2021
// The tail of a block must not have a temporary that borrows the guard, before edition 2024.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}
struct View<'a>(&'a u32);
impl View<'_> { fn get(&self) -> u32 { *self.0 } }
impl Drop for View<'_> { fn drop(&mut self) {} }

async fn job() {
    let count = COUNT.lock().unwrap();
    let number = View(&count).get();
    drop(count);
    flush(number).await;
}

pub fn start() {
    spawn(job());
}
