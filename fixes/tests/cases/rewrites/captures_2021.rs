//@ edition: 2021
pub fn seats(guests: &[String]) -> /*^*/impl Iterator<Item = usize> + Send {
    (0..guests.len()).map(|seat| seat + 1)
}
