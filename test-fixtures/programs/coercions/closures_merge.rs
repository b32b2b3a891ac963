//@ edition: 2021
// Two closures that capture nothing become one function pointer.
pub fn step(up: bool) -> impl Fn(u8) -> u8 {
    //                   ^ hidden: fn(u8) -> u8
    match up {
        true => |x| x + 1,
        false => |x| x - 1,
    }
}
