//@ edition: 2021
// A caller's pattern cannot see that the opaque hides a pair.
fn size() -> impl Copy {
    (640u32, 480u32)
}

pub fn print_width() {
    let (_width, _height) = size();
    //~ error[old] E0308: mismatched types
    //~ error[next] E0271: type mismatch resolving `impl Copy == (_, _)`
}
