//@ edition: 2021
// An async block is no part of the loop around it.
pub async fn until_done() {
    loop {
        async {
            break;
            //~ error E0267: `break` inside `async` block
        }
        .await;
    }
}
