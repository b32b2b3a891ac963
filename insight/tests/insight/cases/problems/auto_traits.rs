use std::rc::Rc;

fn spawn(_task: impl Send) {}

async fn flush() {}

async fn record() {
    let entry = Rc::new(1u8);
    flush().await;
    drop(entry);
}

async fn handle() {
    record().await;
}

fn held_by_a_future() {
    spawn(handle());
}

fn shared() -> impl Sized {
    Rc::new(1u8)
}

fn hidden_type() {
    spawn(shared());
}

fn broken_promise() -> impl Send {
    Rc::new(1u8)
}

async fn crawl(links: u8) {
    spawn(crawl(links - 1));
}

trait Sensor {
    async fn sample(&self);
}

fn any_sensor<S: Sensor + Sync>(sensor: &S) {
    spawn(sensor.sample());
}
