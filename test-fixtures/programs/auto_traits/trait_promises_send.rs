//@ edition: 2024
// A trait promises a `Send` future, and an impl's `async fn` breaks the promise.
use std::rc::Rc;

pub trait Task {
    fn run(&self) -> impl Future<Output = ()> + Send;
}

impl Task for u8 {
    async fn run(&self) {
        //~ error: future cannot be sent between threads safely
        let shared = Rc::new(*self);
        std::future::ready(()).await;
        drop(shared);
    }
}
