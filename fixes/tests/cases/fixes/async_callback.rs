// One `Fut` cannot borrow from each call.
async fn each<F, Fut>(text: String, visit: F)
where
    F: Fn(&str) -> Fut,
    Fut: Future<Output = ()>,
{
    visit(&text).await
}

async fn show(_: &str) {}

pub async fn both() {
    each(String::new(), |text| async move { show(text).await }).await;
}
