//@ edition: 2021
// A returned `&mut` is not weakened to `&`.
pub fn slot<'a>(slots: &'a mut [u8; 2]) -> impl Sized + 'a {
    //                                     ^ hidden: &'a mut u8
    &mut slots[0]
}
