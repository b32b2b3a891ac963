//@ edition: 2021
// An impl's `async fn` has the bounds, the lifetimes and the parameters of its trait's.
pub trait Shelf {
    async fn add<T>(&self, item: T);
    async fn find(&self, title: &str);
    async fn dust(&mut self);
    async fn count(&self);
}

impl Shelf for () {
    async fn add<T>(&self, _item: T)
    //~ error[next] E0277: the trait bound `T: Clone` is not satisfied
    where
        T: Clone,
        //~ error E0276: impl has stricter requirements than trait
    {
    }

    async fn find<'t: 't>(&self, _title: &'t str) {}
    //~ error E0195: lifetime parameters or bounds on method `find` do not match the trait declaration

    async fn dust(&self) {}
    //~ error E0053: method `dust` has an incompatible type for trait

    fn count(&self) {}
    //~ error: method should be `async` or return a future, but it is synchronous
}
