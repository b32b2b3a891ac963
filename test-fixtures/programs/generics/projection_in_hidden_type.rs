//@ edition: 2021
// The hidden type holds an associated type of a parameter.
pub fn indexed<C: IntoIterator>(items: C) -> impl Iterator<Item = (usize, C::Item)> {
    //                                       ^ hidden: Enumerate<<C as IntoIterator>::IntoIter>
    items.into_iter().enumerate()
}
