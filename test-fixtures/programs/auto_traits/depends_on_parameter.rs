//@ edition: 2021
// An opaque is `Send` only when its type argument is.
fn wrapped<T>(value: T) -> impl Sized {
    vec![value]
}

fn spawn(_job: impl Send) {}

pub fn run<T>(value: T) {
    spawn(wrapped(1u8));
    spawn(wrapped(value));
    //~ error E0277: `T` cannot be sent between threads safely
}
