//@ edition: 2021
// Two closures that capture a variable have no common type.
pub fn step(up: bool, by: u8) -> impl Fn(u8) -> u8 {
    if up {
        return move |x| x + by;
    }
    move |x| x - by
    //~ error E0308: mismatched types
}
