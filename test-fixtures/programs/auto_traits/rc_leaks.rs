//@ edition: 2021
// The hidden type holds an `Rc`, so a caller cannot send the opaque.
use std::rc::Rc;

fn shared() -> impl Clone {
    Rc::new(1u8)
}

fn spawn(_job: impl Send) {}

pub fn run() {
    spawn(shared());
    //~ error E0277: `Rc<u8>` cannot be sent between threads safely
}
