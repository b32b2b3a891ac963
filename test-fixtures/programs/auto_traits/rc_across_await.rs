//@ edition: 2021
// An `Rc` lives across an `.await` in a block that promises `Send`.
use std::future::Future;
use std::rc::Rc;

async fn pause() {}

pub fn task() -> impl Future<Output = u8> + Send {
    //~ error: future cannot be sent between threads safely
    async {
        //~ error[next]: future cannot be sent between threads safely
        let shared = Rc::new(1);
        pause().await;
        *shared
    }
}
