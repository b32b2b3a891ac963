//@ edition: 2021
// The returned closure calls the function that returns it.
pub fn factorial() -> impl Fn(u64) -> u64 {
    //                ^ hidden: {closure@5:5}
    |n| if n == 0 { 1 } else { n * factorial()(n - 1) }
}
