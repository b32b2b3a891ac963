//@ edition: 2021
// A generic associated type of a known impl is replaced by its value.
pub trait Family {
    type Of<T>;
    fn wrap<T>(value: T) -> Self::Of<T>;
}

pub struct Boxes;

impl Family for Boxes {
    type Of<T> = Box<T>;

    fn wrap<T>(value: T) -> Box<T> {
        Box::new(value)
    }
}

pub fn boxed_letter() -> impl Sized {
    //                   ^ hidden: Box<char>
    Boxes::wrap('b')
}
