//@ edition: 2021
pub async fn greet_all(greeting: &str) {
    let letters = (0..3).map(move |_| async { println!("{greeting}") });
    for letter in letters {
        letter.await;
    }
}
