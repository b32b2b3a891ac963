//@ edition: 2021
// A generic combinator is given closures whose types follow from its bounds.
fn compose<A, B, C>(first: impl Fn(A) -> B, second: impl Fn(B) -> C) -> impl Fn(A) -> C {
    //                                                                  ^ hidden: {closure@5:5}
    move |input| second(first(input))
}

pub fn digits() -> impl Fn(u32) -> usize {
    //             ^ hidden: impl Fn(u32) -> usize
    compose(|number: u32| number.to_string(), |text| text.len())
}
