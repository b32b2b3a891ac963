//@ edition: 2021
// A caller adds to an opaque whose bounds do not allow it.
fn price() -> impl Copy {
    250u32
}

pub fn with_tip() -> u32 {
    price() + 50
    //~ error E0369: cannot add `{integer}` to `impl Copy`
}
