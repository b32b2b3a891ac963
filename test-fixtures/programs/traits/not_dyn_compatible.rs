//@ edition: 2021
// A method that returns an opaque keeps its trait from being a trait object.
pub trait Plugin {
    fn commands(&self) -> impl Iterator<Item = String>;
}

pub fn load(_plugin: &dyn Plugin) {}
//~ error E0038: the trait `Plugin` is not dyn compatible
