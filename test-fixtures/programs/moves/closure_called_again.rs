//@ edition: 2024
// A closure that can be called again keeps its captures, and one that is shared leaves them as they are.
fn often(_: impl AsyncFnMut()) {}
fn shared(_: impl AsyncFn()) {}

pub fn gives_away(load: Vec<u8>) {
    often(async move || drop(load));
    //~ error E0507: cannot move out of `load`, a captured variable in an `AsyncFnMut` closure
}

pub fn counts(mut calls: u32) {
    shared(async || calls += 1);
    //~ error E0596: cannot borrow `calls` as mutable, as it is a captured variable in a `Fn` closure
}

pub fn hidden(load: Vec<u8>) -> impl Fn() -> Vec<u8> {
    move || load
    //~ error E0507: cannot move out of `load`, a captured variable in an `Fn` closure
}
