//@ edition: 2021
// The call that a `for` loop makes has the macro's syntax, and is no macro itself.
macro_rules! sizes {
    () => {
        [1u8, 2]
    };
}

pub fn first() -> impl Sized {
    //            ^ hidden: Option<u8>
    for size in sizes!() {
        return Some(size);
    }
    None
}
