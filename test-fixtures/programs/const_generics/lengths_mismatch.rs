//@ edition: 2021
// Two returns give arrays of different lengths.
pub fn header(long: bool) -> impl AsRef<[u8]> {
    if long {
        return [0u8; 8];
    }
    [0u8; 4]
    //~ error E0308: mismatched types
}
