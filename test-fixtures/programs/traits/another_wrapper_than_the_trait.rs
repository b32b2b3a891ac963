//@ edition: 2021
// Only the `impl Trait` itself is the impl's to choose.
pub trait Source {
    fn first(&self) -> Option<impl Copy>;
}

impl Source for () {
    fn first(&self) -> Vec<u8> {
        //~ error E0053: method `first` has an incompatible return type for trait
        Vec::new()
    }
}
