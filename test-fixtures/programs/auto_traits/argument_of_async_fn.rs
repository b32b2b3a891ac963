//@ edition: 2021
// An `async fn` holds its arguments from the start, even with no `.await`.
use std::cell::RefCell;

async fn peek(_state: &RefCell<u8>) {}

fn spawn(_job: impl Send) {}

pub fn run(state: &RefCell<u8>) {
    spawn(peek(state));
    //~ error: future cannot be sent between threads safely
}
