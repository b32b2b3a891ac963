//@ edition: 2021
// A `let` with a type contradicts what the function returns.
pub fn retry(again: bool) -> impl Copy {
    if again {
        let _status: u16 = retry(false);
    }
    'r'
    //~ error E0308: mismatched types
}
