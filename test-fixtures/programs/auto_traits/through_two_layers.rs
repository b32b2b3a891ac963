//@ edition: 2021
// A raw pointer two opaques down keeps the outer one from being `Send`.
fn address() -> impl Copy {
    std::ptr::null::<u8>()
}

fn addresses() -> impl Clone {
    vec![address()]
}

fn spawn(_job: impl Send) {}

pub fn run() {
    spawn(addresses());
    //~ error E0277: `*const u8` cannot be sent between threads safely
}
