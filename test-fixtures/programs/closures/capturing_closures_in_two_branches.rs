//@ edition: 2021
// Only closures that capture nothing can meet as one fn pointer.
pub fn shift(up: bool, by: u8) -> impl Fn(u8) -> u8 {
    if up {
        move |x| x + by
    } else {
        move |x| x - by
        //~ error E0308: `if` and `else` have incompatible types
    }
}
