//@ edition: 2021
fn seats<T>(guests: &[T]) -> /*^*/impl Iterator<Item = usize> {
    0..guests.len()
}

fn bytes(data: &[u8]) -> /*^*/impl Sized + '_ {
    data.iter()
}
