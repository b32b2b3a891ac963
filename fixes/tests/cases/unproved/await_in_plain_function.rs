//@ edition: 2024
async fn chore() {}

pub fn start() {
    chore().await;
}
