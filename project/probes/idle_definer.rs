pub type Alias = impl Sized;

#[define_opaque(Alias)]
pub fn define() -> Alias {
    0u8
}

#[define_opaque(Alias)]
pub fn idle() {}
