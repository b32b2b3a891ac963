//@ edition: 2021
// Each of two functions asks whether the other's opaque is `Send`.
fn spawn(_job: impl Send) {}

pub fn producer() -> impl Sized {
    //~ error[next] E0391: cycle detected when computing type of `producer::{opaque#0}`
    spawn(consumer());
    1u8
}

pub fn consumer() -> impl Sized {
    spawn(producer());
    //~ error[old]: cannot check whether the hidden type of opaque type satisfies auto traits
    2u8
}
