//@ edition: 2024
async fn size() -> u8 {
    1
}

pub async fn doubled() -> u8 {
    let size: u8 = size();
    size + size
}
