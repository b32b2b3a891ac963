//@ edition: 2021
// The first `return` fixes the hidden type, and the tail is coerced to it by `Deref`.
use std::fmt::Display;

pub fn name<'a>(given: Option<&'a String>) -> impl Display + 'a {
    //                                        ^ hidden: &'a str
    let Some(given) = given else {
        return "anonymous";
    };
    given
}
