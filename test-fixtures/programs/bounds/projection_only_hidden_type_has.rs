//@ edition: 2021
// An associated type of a recursive result is equated with a type that the bounds leave open.
fn bytes(_source: impl Iterator<Item = u8>) {}

pub fn source(n: u8) -> impl Iterator {
    //                  ^ hidden[next]: Range<u8>
    if n > 0 {
        bytes(source(n - 1));
        //~ error[old] E0271: expected `impl Iterator` to be an iterator that yields `u8`, but it yields `<impl Iterator as Iterator>::Item`
    }
    0..n
}
