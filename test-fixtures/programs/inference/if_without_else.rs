//@ edition: 2021
// The missing branch gives `()`.
pub fn grade(passed: bool) -> impl Sized {
    if passed {
        //~ error E0317: `if` may be missing an `else` clause
        1u8
    }
}
