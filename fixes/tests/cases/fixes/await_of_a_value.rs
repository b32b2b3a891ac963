//@ edition: 2024
fn size() -> u8 {
    1
}

pub async fn same() -> u8 {
    size().await
}
