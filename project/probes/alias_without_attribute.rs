pub type Alias = impl Sized;

#[define_opaque(Alias)]
pub fn marked() -> Alias {
    0u8
}

pub fn unmarked() -> Alias {
    0u8
}
