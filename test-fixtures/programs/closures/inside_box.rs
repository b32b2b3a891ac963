//@ edition: 2021
// A closure defines an opaque inside a `Box`, and its result follows from the bound.
pub fn boxed_default() -> Box<impl Fn(&str) -> u64> {
    //                        ^ hidden: {closure@5:14}
    Box::new(|_: &str| Default::default())
}
