//@ edition: 2021
// A recursive result becomes a trait object of a trait that only its hidden type has.
use std::fmt::Display;

pub fn code(n: u16) -> impl Sized {
    //                 ^ hidden[next]: u16
    if n == 0 {
        return n;
    }
    let _shown: Box<dyn Display> = Box::new(code(n - 1));
    //~ error[old] E0277: `impl Sized` doesn't implement `Display`
    n
}
