// An `async fn` owns each parameter, and drops the last one first.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}

pub struct Loud;

impl Drop for Loud {
    fn drop(&mut self) {}
}

pub trait Store: Sync {
    async fn save(&self, _permit: Loud, mut used: Loud, _: Loud, count: u32) {
        std::mem::swap(&mut used, &mut Loud);
        flush(count).await
    }
}

pub fn start(store: &'static impl Store) {
    spawn(store.save(Loud, Loud, Loud, 1));
}
