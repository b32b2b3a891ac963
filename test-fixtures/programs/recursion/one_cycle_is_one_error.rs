//@ edition: 2021
// Two functions that await each other are one error.
pub async fn ping(n: u8) {
    //~ error E0733: recursion in an async fn requires boxing
    if n > 0 {
        pong(n - 1).await;
    }
}

pub async fn pong(n: u8) {
    ping(n).await;
}
