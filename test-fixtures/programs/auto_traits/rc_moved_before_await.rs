//@ edition: 2021
// An `Rc` that was never borrowed is moved away before the `.await`, so the future is `Send`.
use std::future::Future;
use std::rc::Rc;

async fn pause() {}

pub fn task() -> impl Future<Output = ()> + Send {
    //           ^ hidden: {async block@10:5}
    async {
        let shared = Rc::new(1u8);
        drop(shared);
        pause().await;
    }
}
