//@ edition: 2021
// Two functions hide the same type, but a caller cannot compare their results.
fn width() -> impl PartialEq {
    4u8
}

fn height() -> impl PartialEq {
    4u8
}

pub fn is_square() -> bool {
    width() == height()
    //~ error E0308: mismatched types
}
