//@ edition: 2021
// The future is a struct, and stands inside the value that is returned.
use std::future::{Ready, ready};

fn count() -> Ready<u8> {
    ready(1)
}

pub async fn counted() -> Result<u8, ()> {
    Ok(count())
    //~ error E0308: mismatched types
}
