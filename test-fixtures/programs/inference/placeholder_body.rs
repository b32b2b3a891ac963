//@ edition: 2024
// A body that is only `todo!()` gives the opaque a fallback hidden type that does not meet its bounds.
pub fn search_hits(_query: &str) -> impl Iterator<Item = u64> {
    //~ error E0277: `!` is not an iterator
    todo!("rank the results")
    //~ error[next] E0277: `!` is not an iterator
}
