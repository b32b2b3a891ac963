//@ edition: 2021
//@ rules: 2023
// A function defines its opaque twice, the second time with its two lifetimes swapped.
pub trait Between<'near, 'far> {}
impl<'near, 'far, T> Between<'near, 'far> for T {}

#[derive(Clone, Copy)]
pub struct Anchor<'at>(*mut &'at u8);

pub fn tether<'near, 'far>(near: Anchor<'near>, far: Anchor<'far>, swap: bool) -> impl Between<'near, 'far> {
    if swap {
        let _: Anchor<'far> = tether(far, near, false);
        //~ error[next]: lifetime may not live long enough
    }
    near
    //~ error[next]: lifetime may not live long enough
}
