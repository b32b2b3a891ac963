//@ edition: 2021
// A function inside a body has an opaque of its own.
pub fn outer() -> impl Copy {
    //            ^ hidden: (impl Copy, u8)
    fn inner() -> impl Copy {
        //        ^ hidden: char
        'i'
    }

    (inner(), 0u8)
}
