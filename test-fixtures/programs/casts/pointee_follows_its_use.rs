//@ edition: 2021
// A cast is checked last, so its `_` is whatever the result is used as.
pub fn signed(bytes: *mut u8) -> impl Sized {
    //                           ^ hidden: *mut i8
    let cast = bytes as *mut _;
    let _signed: *mut i8 = cast;
    cast
}
