//@ edition: 2024
async fn tick() {}

pub async fn lend() {
    let ticking = Box::pin(tick());
    (&mut ticking).await;
}
