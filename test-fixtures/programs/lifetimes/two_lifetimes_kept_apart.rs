//@ edition: 2024
// Each part of the hidden type keeps its own lifetime.
pub fn zipped<'a, 'b>(left: &'a [u8], right: &'b str) -> impl Iterator<Item = (&'a u8, char)> {
    //                                                   ^ hidden: Zip<Iter<'a, u8>, Chars<'b>>
    left.iter().zip(right.chars())
}
