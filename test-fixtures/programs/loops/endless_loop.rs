//@ edition: 2021
// A body that never ends gives the opaque a fallback hidden type.
pub fn spin() -> impl Sized {
    //           ^ hidden: ()
    loop {}
}
