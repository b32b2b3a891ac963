//@ edition: 2024
// A recursive call borrows a local, and its result is dropped.
pub fn letters<'a>(text: &'a str, again: bool) -> impl Iterator<Item = char> {
    //                                            ^ hidden: Chars<'a>
    if again {
        let upper = text.to_uppercase();
        drop(letters(&upper, false));
    }
    text.chars()
}
