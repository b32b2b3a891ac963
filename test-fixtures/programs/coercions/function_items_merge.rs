//@ edition: 2021
// Two different function items in the arms of an `if` become one function pointer.
fn double(x: i32) -> i32 {
    x * 2
}

fn negate(x: i32) -> i32 {
    -x
}

pub fn transform(flip: bool) -> impl Fn(i32) -> i32 {
    //                          ^ hidden: fn(i32) -> i32
    if flip { negate } else { double }
}
