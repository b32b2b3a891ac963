//@ edition: 2021
// The opaque's `Fn` bound gives the closure its parameter types, so methods can be called on them.
pub fn longer_than(limit: usize) -> impl Fn(&str) -> bool {
    //                              ^ hidden: {closure@5:5}
    move |word| word.trim().len() > limit
}
