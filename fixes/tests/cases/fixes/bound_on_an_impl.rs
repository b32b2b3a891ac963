//@ edition: 2024
fn spawn(_: impl Future + Send + 'static) {}

pub trait Discard {
    fn discard(self);
}

impl<T: 'static> Discard for T {
    fn discard(self) {
        spawn(async move { drop(self) });
    }
}

pub fn tidy(shared: std::sync::Arc<u8>) {
    shared.discard();
    (|| ()).discard();
    async {}.discard();
}
