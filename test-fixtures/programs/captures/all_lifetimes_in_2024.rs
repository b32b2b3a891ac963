//@ edition: 2024
// In this edition the opaque captures the lifetime of `self` without being told to.
pub struct Roster(Vec<String>);

impl Roster {
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        //                   ^ hidden: Map<Iter<'_, String>, for<'a> fn(&'a String) -> usize {String::len}>
        self.0.iter().map(String::len)
    }
}
