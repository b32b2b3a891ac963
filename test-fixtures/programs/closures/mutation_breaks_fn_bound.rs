//@ edition: 2021
// A closure that consumes what it captured is returned as `impl Fn`.
pub fn hand_over(gift: String) -> impl Fn() -> String {
    let give = move || gift;
    //~ error E0525: expected a closure that implements the `Fn` trait, but this closure only implements `FnOnce`
    give
}
