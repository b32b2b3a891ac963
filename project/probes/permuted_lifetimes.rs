pub type Alias<'a, 'b> = impl Sized + use<'a, 'b>;

#[define_opaque(Alias)]
pub fn define<'a, 'b>(one: &'a u8, other: &'b u8) -> (Alias<'a, 'b>, Alias<'b, 'a>) {
    (one, other)
}
