//@ edition: 2024
// The output of an `async fn` is itself an opaque, and its hidden type borrows.
pub async fn letters<'word>(word: &'word str) -> impl Sized {
    //                                           ^ hidden: Chars<'word>
    word.chars()
}
