//@ edition: 2021
// A caller needs a trait that the hidden type has and the bounds do not promise.
fn digits() -> impl Iterator<Item = u8> {
    0..10
}

pub fn backwards() -> usize {
    digits().rev().count()
    //~ error E0277: the trait bound `impl Iterator<Item = u8>: DoubleEndedIterator` is not satisfied
    //~ error E0599: the method `count` exists for struct `Rev<impl Iterator<Item = u8>>`, but its trait bounds were not satisfied
}
