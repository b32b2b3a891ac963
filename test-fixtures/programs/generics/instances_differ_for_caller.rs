//@ edition: 2021
// Two instances of one opaque are different types, though the hidden type ignores the parameter.
fn tag<T>(_value: T) -> impl Copy {}

pub fn tags() {
    let mut current = tag(1u8);
    current = tag('x');
    //~ error E0308: mismatched types
}
