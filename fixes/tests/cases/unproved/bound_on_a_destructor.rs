//@ edition: 2024
fn spawn(_: impl Future + Send + 'static) {}

pub struct Slot<T: 'static>(Option<T>);

impl<T> Drop for Slot<T> {
    fn drop(&mut self) {
        let value = self.0.take();
        spawn(async move { drop(value) });
    }
}
