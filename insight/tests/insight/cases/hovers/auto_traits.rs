use std::cell::Cell;
use std::rc::Rc;

/*^*/async fn greet(name: String) -> usize {
    deliver(name).await
}

async fn deliver(letter: String) -> usize {
    let draft = Rc::new(letter);
    flush().await;
    draft.len()
}

async fn flush() {}

struct Cache {
    entries: Vec<Rc<u8>>,
}

fn cached(cache: Cache) -> /*^*/impl FnOnce() -> Cache {
    move || cache
}

fn peek(cell: &Cell<u8>) -> /*^*/impl Sized {
    cell
}

fn wrap<T>(value: T) -> /*^*/impl Sized {
    vec![value]
}

fn promised() -> /*^*/impl Send {}

fn leaked() -> /*^*/impl Sized {}

fn spawn(_task: impl Send) {}

fn caller() {
    spawn(leaked());
}

trait Sensor {
    async fn sample(&self) -> u8;
}

/*^*/async fn average<S: Sensor>(sensor: S) -> u8 {
    sensor.sample().await
}

/*^*/async fn tally(count: &Cell<u8>, job: std::pin::Pin<Box<dyn Future<Output = ()> + Send>>) {}

/*^*/async fn locked(lock: &std::sync::Mutex<u8>) {
    match *lock.lock().unwrap() {
        0 => flush().await,
        _ => {}
    }
}

/*^*/async fn half_known() {
    frobnicate!();
}
