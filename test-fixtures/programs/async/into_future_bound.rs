//@ edition: 2021
// `.await` goes through an `IntoFuture` bound.
use std::future::IntoFuture;

fn request() -> impl IntoFuture<Output = u16> {
    //          ^ hidden: {async block@7:5}
    async { 200 }
}

pub async fn status() -> impl Copy {
    //                   ^ hidden: u16
    request().await
}
