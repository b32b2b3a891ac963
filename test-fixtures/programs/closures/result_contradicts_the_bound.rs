//@ edition: 2021
// The bound gives the closure its return type.
pub fn dice() -> impl Fn() -> u8 {
    || "six"
    //~ error E0308: mismatched types
}
