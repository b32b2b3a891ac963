//@ edition: 2021
// An `Rc` goes out of scope before the `.await`, so the future is `Send`.
use std::future::Future;
use std::rc::Rc;

async fn pause() {}

pub fn task() -> impl Future<Output = u8> + Send {
    //           ^ hidden: {async block@10:5}
    async {
        let value = {
            let shared = Rc::new(1);
            *shared
        };
        pause().await;
        value
    }
}
