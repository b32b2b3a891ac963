//@ edition: 2021
// A macro writes the expression that defines the opaque.
macro_rules! chained {
    ($only:expr) => { std::iter::once($only) };
    ($first:expr, $($rest:expr),+) => { std::iter::once($first).chain(chained!($($rest),+)) };
}

pub fn three() -> impl Iterator<Item = u8> {
    //            ^ hidden: Chain<Once<u8>, Chain<Once<u8>, Once<u8>>>
    chained!(1, 2, 3)
}
