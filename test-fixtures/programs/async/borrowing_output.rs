//@ edition: 2021
// The opaque output of an `async fn` borrows from a named lifetime.
pub async fn words<'text>(text: &'text str) -> impl Iterator<Item = &'text str> {
    //                                         ^ hidden: SplitWhitespace<'text>
    text.split_whitespace()
}
