//@ edition: 2021
// A temporary in a `match` scrutinee lives across the `.await` in an arm.
use std::sync::Mutex;

async fn pause() {}

async fn poll(state: &Mutex<u8>) {
    match *state.lock().unwrap() {
        0 => pause().await,
        _ => {}
    }
}

fn spawn(_job: impl Send) {}

pub fn run(state: &Mutex<u8>) {
    spawn(poll(state));
    //~ error: future cannot be sent between threads safely
}
