//@ edition: 2021
// A `const fn` returns an opaque made of a constant and a reference to a static.
const RETRIES: u8 = 3;
static NAME: &str = "worker";

pub const fn settings() -> impl Copy {
    //                     ^ hidden: (u8, &'static &'static str, u32)
    (RETRIES, &NAME, const { u32::MAX })
}
