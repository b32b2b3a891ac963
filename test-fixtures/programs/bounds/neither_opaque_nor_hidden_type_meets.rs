//@ edition: 2021
// A recursive result is passed where a trait is needed that its hidden type lacks too.
fn duplicate(_value: impl Copy) {}

pub fn title(n: u8) -> impl Sized {
    if n > 0 {
        duplicate(title(n - 1));
        //~ error[old] E0277: the trait bound `impl Sized: Copy` is not satisfied
        //~ error[next] E0277: the trait bound `String: Copy` is not satisfied
    }
    String::new()
}
