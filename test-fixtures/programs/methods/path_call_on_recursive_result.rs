//@ edition: 2021
// A trait method is called by its path, so no method lookup happens on the recursive result.
pub fn depth_marks(n: u8) -> impl Iterator<Item = u8> {
    //                       ^ hidden: Once<u8>
    if n > 0 {
        let _first: Option<u8> = Iterator::next(&mut depth_marks(n - 1));
    }
    std::iter::once(n)
}
