// Each destructor hides behind another kind of type, and still runs after the await.
use std::sync::Mutex;

static COUNT: Mutex<u32> = Mutex::new(0);

fn spawn(_: impl std::future::Future + Send + 'static) {}
async fn flush(_: u32) {}

pub struct Loud;

impl Drop for Loud {
    fn drop(&mut self) {}
}

fn permit() -> impl Send {
    Loud
}

async fn job<T: Default>() {
    let mut count = COUNT.lock().unwrap();
    let opaque = permit();
    let _generic = T::default();
    let loud = Loud;
    let _closure = move || drop(loud);
    let mut text = String::new();
    *count += 1;
    flush(0).await;
    text.push('x');
}

pub fn start() {
    spawn(job::<u8>());
}
