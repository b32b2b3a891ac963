pub fn seats<T>(guests: &[T]) -> /*^*/impl Iterator<Item = usize> {
    0..guests.len()
}

pub fn first<'a, 'b>(a: &'a u8, _b: &'b u8) -> /*^*/impl Sized + use<'a, 'b> {
    a
}

pub fn unnameable_argument(_text: &str, value: impl Send) -> /*^*/impl Sized {
    value
}
