//@ edition: 2021
// The hidden type uses a const parameter.
pub fn zeros<const N: usize>() -> impl Iterator<Item = u8> {
    //                            ^ hidden: IntoIter<u8, N>
    [0; N].into_iter()
}
