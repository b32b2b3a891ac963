//@ edition: 2024
// `use<..>` leaves out a lifetime that the hidden type needs.
pub fn both<'a, 'b>(left: &'a u8, right: &'b u8) -> impl Sized + use<'a> {
    //~ error[next] E0700: hidden type for `impl Sized` captures lifetime that does not appear in bounds
    (left, right)
    //~ error[old] E0700: hidden type for `impl Sized` captures lifetime that does not appear in bounds
}
