//@ edition: 2021
// Static data is returned from a function whose opaque captures a shorter lifetime.
pub fn placeholder<'a>(_text: &'a str) -> impl Sized + 'a {
    //                                    ^ hidden: &'a str
    "none"
}
