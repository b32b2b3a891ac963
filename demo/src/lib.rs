//! Hover on each `impl` and `async`, or run `opaque-lsp reveal demo`.

use std::rc::Rc;

/// The words of `text` that have at least `min` bytes.
pub fn words(text: &str, min: usize) -> impl Iterator<Item = &str> {
    text.split_whitespace().filter(move |word| word.len() >= min)
}

/// One opaque type inside another.
pub fn shout(text: &str) -> impl Iterator<Item = String> {
    words(text, 4).map(|word| word.to_uppercase())
}

/// Borrows nothing, yet keeps `guests` borrowed.
pub fn seats(guests: &[String]) -> impl Iterator<Item = usize> {
    0..guests.len()
}

/// Not `Send`, for a reason that lies one call away.
pub async fn greet(name: &str) -> usize {
    deliver(name.to_owned()).await
}

async fn deliver(letter: String) -> usize {
    let draft = Rc::new(letter);
    flush().await;
    draft.len()
}

async fn flush() {}
