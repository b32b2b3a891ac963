//@ edition: 2021
// Nothing says which type the future is made for.
async fn blank<T: Default>() -> T {
    T::default()
}

pub async fn discard() {
    blank().await;
    //~ error E0283: type annotations needed
}
