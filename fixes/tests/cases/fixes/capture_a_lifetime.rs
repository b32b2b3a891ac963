//@ edition: 2021
pub struct Roster<T>(Vec<T>);

impl<T> Roster<T> {
    pub fn names(&self) -> impl Sized {
        self.0.iter()
    }
}
