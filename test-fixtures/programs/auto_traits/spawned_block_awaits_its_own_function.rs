//@ edition: 2021
// The block holds the function's own future, whose hidden type the old solver cannot look at from inside.
fn spawn(_: impl Send) {}

pub async fn retry(attempt: u8) {
    spawn(async move { retry(attempt + 1).await });
    //~ error[old]: future cannot be sent between threads safely
}
