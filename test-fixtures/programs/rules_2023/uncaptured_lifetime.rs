//@ edition: 2021
//@ rules: 2023
// The hidden type borrows for a lifetime that the opaque does not capture.
//~ error[next] E0700: hidden type for `impl Sized` captures lifetime that does not appear in bounds
pub fn first<'a>(pair: &'a (u8, u8)) -> impl Sized {
    &pair.0
    //~ error[old] E0700: hidden type for `impl Sized` captures lifetime that does not appear in bounds
}
