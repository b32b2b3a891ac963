//@ edition: 2021
// An `async fn` returns an opaque, defined by the value of an `.await`.
async fn fetch() -> Vec<u8> {
    Vec::new()
}

pub async fn bytes() -> impl Iterator<Item = u8> {
    //                  ^ hidden: IntoIter<u8>
    fetch().await.into_iter()
}
