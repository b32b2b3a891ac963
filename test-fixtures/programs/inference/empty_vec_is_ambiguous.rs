//@ edition: 2021
// The hidden type is a `Vec` of an element that nothing names.
pub fn nothing() -> impl IntoIterator {
    Vec::new()
    //~ error E0282: type annotations needed
}
