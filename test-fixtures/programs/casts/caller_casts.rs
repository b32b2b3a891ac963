//@ edition: 2021
// A caller casts an opaque that hides an integer.
fn port() -> impl Copy {
    8080u16
}

pub fn wide_port() -> u32 {
    port() as u32
    //~ error E0605: non-primitive cast: `impl Copy` as `u32`
}
