//@ edition: 2021
// A caller reads a field that only the hidden type has.
fn origin() -> impl Copy {
    (0i32, 0i32)
}

pub fn left() -> i32 {
    origin().0
    //~ error E0609: no field `0` on type `impl Copy`
}
