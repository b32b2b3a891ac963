//@ edition: 2021
// The bounds promise `Sync`, and the closure captures a `Cell`.
use std::cell::Cell;

pub fn counter() -> impl Fn() -> u8 + Sync {
    //~ error E0277: `Cell<u8>` cannot be shared between threads safely
    let count = Cell::new(0);
    move || count.get()
    //~ error[next] E0277: `Cell<u8>` cannot be shared between threads safely
}
