//@ edition: 2021
// A generic method's hidden type uses the parameters of both the impl and the method.
pub trait Pairing {
    fn with<U: Clone>(&self, other: U) -> impl Clone;
}

impl<T: Clone> Pairing for Vec<T> {
    fn with<V: Clone>(&self, other: V) -> impl Clone {
        //                                ^ hidden: (Option<&T>, V)
        (self.first(), other)
    }
}
