//@ edition: 2021
//@ rules: 2023
// A recursive result is passed where a trait is needed that only the hidden type has.
pub trait Small {}
impl Small for u8 {}

fn store<T: Small>(_value: T) {}

pub fn level(n: u8) -> impl Sized {
    if n > 0 {
        store(level(n - 1));
        //~ error[old] E0277: the trait bound `impl Sized: Small` is not satisfied
    }
    n
}
