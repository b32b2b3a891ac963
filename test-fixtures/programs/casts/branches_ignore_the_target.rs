//@ edition: 2021
// The target of a cast does not reach into branches, so the literals fall back.
pub fn spare(is_open: bool) -> impl Sized {
    //                         ^ hidden: i32
    let seats = 4;
    let _wide = (if is_open { 0 } else { seats }) as u64;
    seats
}
