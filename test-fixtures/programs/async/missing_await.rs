//@ edition: 2021
// A future is used where its output is meant.
async fn count() -> usize {
    3
}

pub async fn report() -> usize {
    count()
    //~ error E0308: mismatched types
}
