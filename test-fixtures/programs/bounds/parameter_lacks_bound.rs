//@ edition: 2021
// The hidden type is a parameter that was not given the bound.
pub fn keep<T>(value: T) -> impl Clone {
    //~ error E0277: the trait bound `T: Clone` is not satisfied
    value
    //~ error[next] E0277: the trait bound `T: Clone` is not satisfied
}
