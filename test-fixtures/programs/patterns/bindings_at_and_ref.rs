//@ edition: 2021
// `@`, `ref` and rest patterns each contribute a part of the hidden type.
pub fn parts<'a>(bytes: &'a [u8; 4], pair: &'a (char, String)) -> impl Sized + 'a {
    //                                                            ^ hidden: (&'a u8, &'a [u8; 3], char, &'a String)
    let [head, tail @ ..] = bytes;
    let (letter, ref word) = *pair;
    (head, tail, letter, word)
}
