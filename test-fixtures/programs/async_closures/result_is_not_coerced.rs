//@ edition: 2024
// The value of an async closure is not coerced to its declared type.
pub fn make() {
    let _ = async || -> Box<dyn Send> { Box::new(1_u8) };
    //~ error E0308: mismatched types
}
