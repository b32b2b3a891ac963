//@ edition: 2021
// A function inside a body may not define the enclosing function's opaque.
pub fn outer() -> impl Copy {
    fn peek() -> u8 {
        outer()
        //~ error E0308: mismatched types
    }

    0u8
}
