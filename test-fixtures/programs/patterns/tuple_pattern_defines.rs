//@ edition: 2021
// Destructuring a recursive result says that the hidden type is a pair.
pub fn fibonacci(n: u8) -> impl Copy {
    //                     ^ hidden: (u64, u64)
    if n > 0 {
        let (older, newer): (u64, u64) = fibonacci(n - 1);
        return (newer, older + newer);
    }
    (0, 1)
}
