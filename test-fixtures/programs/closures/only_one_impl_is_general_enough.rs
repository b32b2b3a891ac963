//@ edition: 2021
// A closure without annotations cannot take every lifetime, which leaves one impl.
pub trait Test<Input> {}
impl<F: Fn(char) -> bool> Test<char> for F {}
impl<F: Fn(&char) -> bool> Test<&'static char> for F {}

fn input_of<I>(_: impl Test<I>) -> Option<I> {
    None
}

pub fn probe() -> impl Sized {
    //            ^ hidden: Option<char>
    input_of(|letter| letter == 'x')
}
