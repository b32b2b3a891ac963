//@ edition: 2021
// A `'static` bound needs the parameters in the hidden type to be `'static` too.
pub fn parcel<T>(contents: T) -> impl Sized + 'static {
    //~ error[next] E0310: the parameter type `T` may not live long enough
    Some(contents)
    //~ error[old] E0310: the parameter type `T` may not live long enough
}
