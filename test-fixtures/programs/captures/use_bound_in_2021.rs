//@ edition: 2021
// `use<..>` captures a lifetime in an edition that would not.
pub fn letters<'a, T>(word: &'a str, extra: T) -> impl Sized + use<'a, T> {
    //                                            ^ hidden: (Chars<'a>, T)
    (word.chars(), extra)
}
