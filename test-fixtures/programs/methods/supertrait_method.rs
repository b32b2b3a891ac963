//@ edition: 2021
// A method of a supertrait of the bound is called on a recursive result.
pub fn window(n: usize) -> impl ExactSizeIterator<Item = usize> {
    //                     ^ hidden: Range<usize>
    let skipped = if n == 0 { 0 } else { window(n - 1).count() };
    skipped..n
}
