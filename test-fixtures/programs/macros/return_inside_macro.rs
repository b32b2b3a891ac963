//@ edition: 2021
// A `return` inside a macro conflicts with the tail expression.
macro_rules! bail_if {
    ($condition:expr, $value:expr) => {
        if $condition {
            return $value;
        }
    };
}

pub fn quotient(by: u8) -> impl Sized {
    bail_if!(by == 0, "undefined");
    100 / by
    //~ error E0308: mismatched types
}
