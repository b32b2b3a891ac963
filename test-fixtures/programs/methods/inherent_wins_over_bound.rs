//@ edition: 2021
// The bound and the hidden type both have a method `size`, and the caller's annotation fits only the bound's.
pub trait Sizeable {
    fn size(&self) -> u8 {
        1
    }
}

pub struct Crate;
impl Sizeable for Crate {}

impl Crate {
    pub fn size(&self) -> &'static str {
        "large"
    }
}

pub fn pack(n: u8) -> impl Sizeable {
    //                ^ hidden[old]: Crate
    if n == 0 {
        return Crate;
    }
    let _size: u8 = pack(n - 1).size();
    //~ error[next] E0308: mismatched types
    Crate
}
