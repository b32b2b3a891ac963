//@ edition: 2021
// The only `impl Trait` here is a parameter's.
pub fn erase(numbers: impl Iterator<Item = u8>) -> Box<dyn Iterator<Item = u8>> {
    Box::new(numbers)
    //~ error E0310: the parameter type `impl Iterator<Item = u8>` may not live long enough
}
