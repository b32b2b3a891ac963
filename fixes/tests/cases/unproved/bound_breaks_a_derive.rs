//@ edition: 2024
fn spawn(_: impl Future + Send + 'static) {}

pub struct Worker<T>(Option<T>);

impl<T: 'static> Default for Worker<T> {
    fn default() -> Self {
        let first = None::<T>;
        spawn(async move { drop(first) });
        Worker(None)
    }
}

#[derive(Default)]
pub struct Pool<T: 'static>(Worker<T>);
