//@ edition: 2021
// `while let` drains a recursive result with `next`.
pub fn evens(limit: u32) -> impl Iterator<Item = u32> {
    //                      ^ hidden: Range<u32>
    let mut last = 0;
    if limit > 0 {
        let mut earlier = evens(limit - 1);
        while let Some(value) = earlier.next() {
            last = value;
        }
    }
    last..limit
}
