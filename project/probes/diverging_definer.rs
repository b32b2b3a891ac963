pub type Alias = impl Sized;

#[define_opaque(Alias)]
pub fn define() -> Alias {
    loop {}
}
