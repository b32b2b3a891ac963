//@ edition: 2021
// The hidden type holds an anonymous type parameter.
pub fn doubled(numbers: impl Iterator<Item = u8>) -> impl Iterator<Item = u8> {
    //                                               ^ hidden: Map<impl Iterator<Item = u8>, {closure@5:17}>
    numbers.map(|n| n * 2)
}
