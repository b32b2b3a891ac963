//@ edition: 2021
// A chain of everyday adapters is spelled out in full.
pub fn numbered<'a>(left: &'a [u8], right: Vec<char>) -> impl Iterator<Item = (usize, (u8, char))> + 'a {
    //                                                   ^ hidden: Peekable<Take<Enumerate<Skip<Zip<Cloned<Iter<'a, u8>>, IntoIter<char>>>>>>
    left.iter().cloned().zip(right).skip(1).enumerate().take(3).peekable()
}
