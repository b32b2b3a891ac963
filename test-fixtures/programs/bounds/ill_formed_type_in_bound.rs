//@ edition: 2021
// A type in an opaque's bounds needs its own where-clauses.
pub struct Spare<T: Clone>(pub T);

pub trait Depot<T> {
    fn spares(&self) -> impl Iterator<Item = Spare<T>>;
    //~ error E0277: the trait bound `T: Clone` is not satisfied
}
