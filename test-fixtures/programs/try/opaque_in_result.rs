//@ edition: 2021
// The opaque is the success type of a `Result`, in a body that uses `?`.
use std::num::ParseIntError;

pub fn range(from: &str, to: &str) -> Result<impl Iterator<Item = i32>, ParseIntError> {
    //                                       ^ hidden: Range<i32>
    Ok(from.parse()?..to.parse()?)
}
