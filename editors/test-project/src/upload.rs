async fn send(_chunk: &[u8]) {}

pub async fn upload(name: String) {
    let chunk = [0_u8; 4000];
    send(&chunk).await;
    drop(name);
}
