//@ edition: 2021
// A range is built from two values of another function's opaque.
fn mark(at: u8) -> impl PartialOrd + Copy {
    //             ^ hidden: u8
    at
}

pub fn span() -> impl Clone {
    //           ^ hidden: RangeInclusive<impl PartialOrd + Copy>
    mark(1)..=mark(5)
}
