//@ edition: 2021
// The bound ties the closure's result to its argument's lifetime.
pub fn first_word() -> impl for<'line> Fn(&'line str) -> Option<&'line str> {
    //                 ^ hidden: {closure@5:5}
    |line| line.split(' ').next()
}
