//@ edition: 2021
// The first `return` fixes a trait object, and the tail is coerced to it.
use std::fmt::Display;

pub fn cell(empty: bool) -> impl Display {
    //                      ^ hidden: Box<(dyn Display + Send + 'static)>
    if empty {
        return Box::new('-') as Box<dyn Display + Send>;
    }
    Box::new(7u8)
}
