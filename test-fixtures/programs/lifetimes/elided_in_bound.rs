//@ edition: 2021
// An elided lifetime in the bounds is captured, and stays anonymous in the hidden type.
pub fn bytes(data: &[u8]) -> impl Iterator<Item = &u8> {
    //                       ^ hidden: Iter<'_, u8>
    data.iter()
}
