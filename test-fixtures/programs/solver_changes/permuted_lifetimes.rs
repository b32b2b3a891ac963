//@ edition: 2021
// A function defines its opaque twice, the second time with its two lifetimes swapped.
pub trait Between<'near, 'far> {}
impl<'near, 'far, T> Between<'near, 'far> for T {}

#[derive(Clone, Copy)]
pub struct Anchor<'at>(*mut &'at u8);

pub fn tether<'near, 'far>(near: Anchor<'near>, far: Anchor<'far>, swap: bool) -> impl Between<'near, 'far> {
    //~ error[next]: opaque type used twice with different lifetimes
    if swap {
        let _: Anchor<'far> = tether(far, near, false);
        //~ error[old]: opaque type used twice with different lifetimes
    }
    near
}
