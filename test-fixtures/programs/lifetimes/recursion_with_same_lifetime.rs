//@ edition: 2021
// A recursive call on a part of the argument is returned as the function's own opaque.
pub fn skip_zeros<'a>(bytes: &'a [u8]) -> impl Iterator<Item = &'a u8> {
    //                                    ^ hidden: Iter<'a, u8>
    match bytes {
        [0, rest @ ..] => skip_zeros(rest),
        _ => bytes.iter(),
    }
}
