//@ edition: 2024
fn spawn(_: impl Future + Send + 'static) {}

fn discard<T: 'static>(value: T) {
    spawn(async move { drop(value) });
}

macro_rules! users {
    () => {
        pub fn tidy(raw: *const u8) {
            discard(raw);
        }
        pub fn idle() {}
    };
}

users!();
