pub type One = impl Sized;
pub type Other = impl Sized;

#[define_opaque(One, Other)]
pub fn convert(one: One) -> Other {
    let _: One = 0u8;
    let _: Other = 0u8;
    one
}
