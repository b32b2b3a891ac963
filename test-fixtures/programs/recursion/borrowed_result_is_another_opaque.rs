//@ edition: 2024
// The hidden type is a combinator's opaque, and the recursive call inside the closure gets it too.
fn lazily<Step: Fn() -> u8>(step: Step) -> impl Fn() -> u8 {
    //                                     ^ hidden: Step
    step
}

pub fn group(source: &str) -> impl Fn() -> u8 {
    //                        ^ hidden: impl Fn() -> u8
    lazily(|| group(source)())
}
