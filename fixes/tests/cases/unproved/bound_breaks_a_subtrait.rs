//@ edition: 2024
fn spawn(_: impl Future + Send + 'static) {}

pub struct Slot<T: 'static>(Option<T>);

pub trait Close {
    fn close(&mut self);
}

impl<T> Close for Slot<T> {
    fn close(&mut self) {
        let value = self.0.take();
        spawn(async move { drop(value) });
    }
}

pub trait Reopen: Close {}
impl<T> Reopen for Slot<T> {}
